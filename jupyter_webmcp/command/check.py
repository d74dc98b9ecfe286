"""`jupyter webmcp --check`: what was found, and what to do next."""

import textwrap
from pathlib import Path

from ..protocol import CallFailed
from ..tool_list import ToolList
from .link import Link
from .servers import Server, choose_server, find_servers


async def check(url: str | None, folder: Path) -> bool:
    """Prints the report, and returns whether an agent's call would reach a page."""
    servers = await find_servers(url)
    print(f"Working folder: {folder}")
    print(f"Servers: {len(servers)}")
    for server in servers:
        print(f"  {server}: {_summary(server)}")
    try:
        server = choose_server(servers, folder)
        (await Link.open(server, ToolList())).retire()
    except CallFailed as failure:
        print(f"Next: {failure}")
        return False
    assert server.status is not None
    pages, agents, tools = (server.status[key] for key in ("pages", "agents", "tools"))
    print(f"Using: {server.url}")
    for label, names in (("Pages", pages), ("Agents", agents), ("Tools", tools)):
        line = f"{label}: {len(names)}" + (f" ({', '.join(names)})" if names else "")
        print(textwrap.fill(line, 100, subsequent_indent="  "))
    if not pages:
        print(f"Next: Open {server.url} in a browser, or reload it, and keep that tab open.")
    else:
        command = f"jupyter webmcp --url {url}" if url else "jupyter webmcp"
        print(f"Next: Ready. Add it to your agent, as in `claude mcp add jupyter -- {command}`.")
    return bool(pages)


def _summary(server: Server) -> str:
    return server.problem or "answers."
