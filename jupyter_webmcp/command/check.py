"""`jupyter webmcp --check`: what was found, and what to do next."""

import textwrap

from ..protocol import CallFailed
from ..tool_list import ToolList
from .choice import NoServer, ServerChoice
from .link import Link
from .options import Options
from .servers import Server, find_servers
from .starter import refuse_unfit

KEEPER = "keeper (in the server, so calls need no page)"
PAGE = "page (this server has no keeper, so calls need an open page)"


async def check(options: Options) -> bool:
    """Prints the report, and returns whether an agent's call would be run."""
    servers = await find_servers(options.url)
    print(f"Working folder: {options.folder}")
    print(f"Servers: {len(servers)}")
    for server in servers:
        print(f"  {server}: {server.problem or 'answers.'}")
    try:
        await _check_choice(servers, options)
    except CallFailed as failure:
        print(f"Next: {failure}")
        return False
    command = f"jupyter webmcp --url {options.url}" if options.url else "jupyter webmcp"
    print(f"Next: Ready. Add it to your agent, as in `claude mcp add jupyter -- {command}`.")
    return True


async def _check_choice(servers: list[Server], options: Options) -> None:
    try:
        server = ServerChoice(options.folder).choose(servers)
    except NoServer:
        if not options.starts_server:
            raise
        refuse_unfit(options.folder)
        print("Using: a new server for the working folder, which the first call starts")
        return
    (await Link.open(server, ToolList())).retire()
    assert server.status is not None
    print(f"Using: {server.url}")
    print(f"Engine: {KEEPER if server.has_keeper else PAGE}")
    for label in ("Pages", "Agents", "Tools"):
        names = server.status[label.lower()]
        line = f"{label}: {len(names)}" + (f" ({', '.join(names)})" if names else "")
        print(textwrap.fill(line, 100, subsequent_indent="  "))
    if not (server.has_keeper or server.status["pages"]):
        raise CallFailed(f"Open {server.url} in a browser, or reload it, and keep that tab open.")
