"""Opens a Jupyter page in the user's browser."""

import asyncio
import os
import subprocess
import sys

from .servers import TOKEN_VARIABLE, Server

_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1], new=2))"
# With TERM set, Python may pick a text browser, which would take over the agent's terminal.
_WITHHELD = ("TERM", TOKEN_VARIABLE)
LAUNCH_SECONDS = 2


async def open_in_browser(server: Server) -> bool:
    """Returns whether a browser was found. It outlives this process."""
    launcher = subprocess.Popen(
        # -I keeps a webbrowser.py in the working folder from being imported.
        [sys.executable, "-I", "-c", _OPEN, _address(server)],
        env={name: value for name, value in os.environ.items() if name not in _WITHHELD},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return await asyncio.to_thread(launcher.wait, LAUNCH_SECONDS) == 0
    except subprocess.TimeoutExpired:
        # Some launchers last as long as the browser does.
        return True


def _address(server: Server) -> str:
    """Jupyter's own redirect file signs the user in with no token on a command line."""
    if server.runtime_file:
        redirect = server.runtime_file.with_name(f"{server.runtime_file.stem}-open.html")
        if redirect.exists():
            return redirect.resolve().as_uri()
    return server.url
