"""Opens a Jupyter page in the user's browser."""

import asyncio
import math
import os
import subprocess
import sys
import time

from .link import Link
from .servers import TOKEN_VARIABLE, Server

_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1], new=2))"
# With TERM set, Python may pick a text browser, which would take over the agent's terminal.
_WITHHELD = ("TERM", TOKEN_VARIABLE)
LAUNCH_SECONDS = 2
PAGE_LOAD_SECONDS = 25
# A page that never connects, such as a sign-in form, is not opened again at every call.
REOPEN_SECONDS = 120


class PageOpener:
    def __init__(self) -> None:
        self._opened_at = -math.inf

    async def open(self, link: Link) -> None:
        # A page that has come since was the one opened, so the user has closed it again.
        if link.had_page_at >= self._opened_at or self._age > REOPEN_SECONDS:
            self._opened_at = time.monotonic()
            if not await open_in_browser(link.server):
                self._opened_at = -math.inf

    async def open_and_wait(self, link: Link) -> bool:
        """Returns whether there is a page."""
        await self.open(link)
        return await link.wait_for_page(max(0, PAGE_LOAD_SECONDS - self._age))

    @property
    def _age(self) -> float:
        return time.monotonic() - self._opened_at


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
