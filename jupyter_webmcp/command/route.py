"""Keeps `jupyter webmcp` joined to the right server, whatever starts or stops first."""

import asyncio
import math
import time
from contextlib import suppress
from pathlib import Path

from ..protocol import Call, CallFailed, Json, Reply
from ..tool_list import ToolList
from .browser import open_in_browser
from .link import Link
from .servers import best_servers, choose_server, find_servers, runtime_files

WATCH_SECONDS = 1
RETRY_SECONDS = 30
FIRST_LIST_SECONDS = 2
PAGE_LOAD_SECONDS = 25
# A page that never connects, such as a sign-in form, is not opened again at every call.
REOPEN_SECONDS = 120
LOOKING_TOOLS = ("get_context", "list_directory")


class ServerRoute:
    def __init__(self, url: str | None, folder: Path, *, opens_browser: bool) -> None:
        self.tool_list = ToolList()
        self._url = url
        self._folder = folder
        self._opens_browser = opens_browser
        self._agent: str | None = None
        self._link: Link | None = None
        self._linking: asyncio.Task[Link] | None = None
        self._files_seen: list[Path] | None = None
        self._root_in_use: str | None = None
        self._root_announced: str | None = None
        self._opened_at = -math.inf

    def introduce(self, agent: str) -> None:
        if agent != self._agent:
            self._agent = agent
            if self._link:
                self._link.channel.send("name", name=agent)

    async def tools(self) -> list[Json]:
        # Some clients list only once, so give a page's own list a moment to arrive.
        with suppress(CallFailed, asyncio.TimeoutError):
            await asyncio.wait_for(self._current_link(), FIRST_LIST_SECONDS)
        return self.tool_list.tools

    async def call(self, call: Call) -> Reply:
        start = time.monotonic()
        link = await self._current_link()
        self._refuse_other_root(link, call)
        await self._ensure_page(link)
        self._root_in_use = self._root_in_use or link.server.root
        reply = await link.call({**call, "waited": time.monotonic() - start})
        # Only now, so that the calls which were sent beside this one are refused too.
        if self._root_announced == link.server.root:
            self._root_in_use, self._root_announced = self._root_announced, None
        return reply

    async def stay_linked(self) -> None:
        """Links between calls too, so that the page shows the agent and tool changes arrive."""
        failures, retry_at = 0, 0.0
        while True:
            if time.monotonic() >= retry_at or self._files() != self._files_seen:
                try:
                    await self._current_link()
                    failures = 0
                except CallFailed:
                    retry_at = time.monotonic() + min(2**failures, RETRY_SECONDS)
                    failures += 1
            await asyncio.sleep(WATCH_SECONDS)

    def _files(self) -> list[Path]:
        return [] if self._url else runtime_files()

    async def _current_link(self) -> Link:
        if self._linking is None or self._linking.done():
            if self._link and not self._link.channel.closed and self._files() == self._files_seen:
                return self._link
            self._linking = asyncio.create_task(self._relink())
            # Its failure may outlive every caller.
            self._linking.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._linking)

    async def _relink(self) -> Link:
        self._files_seen = self._files()
        servers = await find_servers(self._url)
        if (link := self._link) and not link.channel.closed:
            # A working link gives way only to a better server: not to a tie, nor when it is slow.
            best = best_servers([link.server, *servers], self._folder)
            if link.server in best:
                return link
            link.retire()
        self._link = None
        self._link = await Link.open(choose_server(servers, self._folder), self.tool_list)
        if self._agent:
            self._link.channel.send("name", name=self._agent)
        return self._link

    def _refuse_other_root(self, link: Link, call: Call) -> None:
        """The agent's paths would name other files, so nothing runs until it has looked."""
        root = link.server.root
        has_looked = self._root_announced == root and call["name"] in LOOKING_TOOLS
        if self._root_in_use not in (None, root) and not has_looked:
            self._root_announced = root
            raise CallFailed(
                f"The call was not run: the Jupyter server is now {link.server}, and earlier "
                f"calls went to one with the root {self._root_in_use}. Paths are now relative "
                f"to the new root. If that is intended, call {' or '.join(LOOKING_TOOLS)}; "
                "other calls work after that."
            )

    async def _ensure_page(self, link: Link) -> None:
        if await link.wait_for_page():
            return
        ask = f"Ask the user to open {link.server.url} in a browser"
        if self._opens_browser:
            if time.monotonic() - self._opened_at > REOPEN_SECONDS:
                self._opened_at = time.monotonic()
                if not await open_in_browser(link.server):
                    self._opened_at = -math.inf
            seconds = max(0, self._opened_at + PAGE_LOAD_SECONDS - time.monotonic())
            if await link.wait_for_page(seconds):
                self._opened_at = -math.inf
                return
        raise CallFailed(
            f"No Jupyter page is open, so the call was not run. {ask}, "
            "and to sign in if it asks. Then repeat the call."
        )
