"""The command line of `jupyter webmcp`."""

import argparse
import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from .options import Options
from .servers import TOKEN_VARIABLE


def main() -> None:
    given = _parser().parse_args()
    options = Options(
        folder=Path.cwd().resolve(),
        url=given.url,
        opens_browser=not given.no_browser,
        starts_server=not (given.no_server or given.url),
    )
    with suppress(KeyboardInterrupt):
        if given.check:
            from .check import check

            sys.exit(0 if asyncio.run(check(options)) else 1)
        asyncio.run(_serve(options))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jupyter webmcp",
        description="A stdio MCP server whose tools read, edit and run notebooks in your Jupyter.",
    )
    parser.add_argument(
        "--url",
        type=_base_url,
        help=f"base URL of a remote server or a hub's; the token comes from {TOKEN_VARIABLE} "
        "(default: the local server whose root holds the working folder)",
    )
    parser.add_argument(
        "--no-browser", action="store_true", help="never open a page when none is open"
    )
    parser.add_argument(
        "--no-server", action="store_true", help="never start Jupyter when none is running"
    )
    parser.add_argument(
        "--check", action="store_true", help="say what was found and what to do next, then exit"
    )
    return parser


def _base_url(text: str) -> str:
    """No message here repeats the text, which may hold a token."""
    try:
        url = urlsplit(text)
        is_web = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        is_web = False
    if not is_web:
        raise argparse.ArgumentTypeError("give an http:// or https:// address")
    if url.query or url.fragment or "@" in url.netloc:
        raise argparse.ArgumentTypeError(
            f"give the base URL alone, and put the token in {TOKEN_VARIABLE}"
        )
    return f"{url.scheme}://{url.netloc}{quote(url.path.rstrip('/'), safe='/%@~+')}/"


async def _serve(options: Options) -> None:
    from mcp.server.stdio import stdio_server

    from ..mcp_server import NotebookServer
    from .route import ServerRoute

    if sys.stdin.isatty():
        print("Waiting for an MCP client. To test the set-up, use --check.", file=sys.stderr)
    route = ServerRoute(options)
    server = NotebookServer(route)
    async with stdio_server() as (reader, writer):
        linking = asyncio.create_task(route.stay_linked())
        await server.run(reader, writer, server.create_initialization_options())
        linking.cancel()
