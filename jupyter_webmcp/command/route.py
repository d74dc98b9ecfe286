"""Keeps `jupyter webmcp` joined to the right server, whatever starts or stops first."""

import asyncio
import json
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ..protocol import Call, CallFailed, Json, Reply
from ..tool_list import ToolList
from .browser import PageOpener
from .choice import NoServer, ServerChoice, ServerDown
from .link import Link
from .news import ServerNews
from .options import Options
from .servers import Server, find_servers, is_new, runtime_files
from .starter import start_server

T = TypeVar("T")

WATCH_SECONDS = 1
RETRY_SECONDS = 30
FIRST_LIST_SECONDS = 2
# How long a call waits for a server that is being restarted.
RETURN_SECONDS = 10
RETURN_POLL_SECONDS = 0.25
LOOKING_TOOLS = ("get_context", "list_directory")


class ServerRoute:
    def __init__(self, options: Options) -> None:
        self.tool_list = ToolList()
        self._options = options
        self._choice = ServerChoice(options.folder)
        self._news = ServerNews()
        self._pages = PageOpener()
        self._agent: str | None = None
        self._link: Link | None = None
        self._linking: asyncio.Task[Link] | None = None
        self._starting: asyncio.Task[Link] | None = None
        self._files_seen: list[Path] | None = None
        self._root_announced: str | None = None

    def introduce(self, agent: str) -> None:
        if agent != self._agent:
            self._agent = agent
            if self._link:
                self._link.channel.send("name", name=agent)

    async def tools(self) -> list[Json]:
        # Some clients list only once, so give the server's own list a moment to arrive.
        with suppress(CallFailed, asyncio.TimeoutError):
            await asyncio.wait_for(self._current_link(), FIRST_LIST_SECONDS)
        return self.tool_list.tools

    async def call(self, call: Call) -> Reply:
        try:
            return self._news.add_to(await self._call(call))
        except CallFailed as failure:
            raise CallFailed(f"{failure} {self._news.take()}".strip(), failure.code) from None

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

    async def _call(self, call: Call) -> Reply:
        start = time.monotonic()
        link = await self._link_for_call()
        server = link.server
        self._settle_on(server, call)
        self._news.twins(server, self._choice.twins)

        async def send() -> Reply:
            return await link.call({**call, "waited": time.monotonic() - start})

        if not server.has_keeper:
            await self._ensure_page(link)
        reply = await send()
        if self._options.opens_browser and (result := _if_needs_page(reply)):
            if call["name"] == "open_document":
                if await self._pages.open_and_wait(link):
                    reply = await send()
            # A new proposal. One that is waited for has had its page, which the user closed.
            elif result.get("status") == "pending" and call["name"] != "wait_for_result":
                await self._pages.open(link)
        # Only now, so that the calls which were sent beside this one are refused too.
        if self._root_announced == server.root:
            self._choice.own, self._root_announced = server, None
        return reply

    async def _link_for_call(self) -> Link:
        """Only a call waits for a server, or starts one."""
        deadline = time.monotonic() + RETURN_SECONDS
        while True:
            if self._starting and not self._starting.done():
                return await asyncio.shield(self._starting)
            try:
                return await self._current_link()
            except NoServer as absence:
                if not self._options.starts_server:
                    raise
                if self._starting is None or self._starting.done():
                    self._starting = _in_background(self._start(absence.root))
                return await asyncio.shield(self._starting)
            except ServerDown:
                if time.monotonic() >= deadline:
                    raise
            await asyncio.sleep(RETURN_POLL_SECONDS)

    async def _start(self, root: Path) -> Link:
        is_ours = await start_server(root)
        if self._linking:
            # It may have looked before the server was there.
            await asyncio.wait([self._linking])
        link = await self._current_link()
        if is_ours:
            self._news.started(link.server)
        return link

    def _files(self) -> list[Path]:
        return [] if self._options.url else runtime_files()

    async def _current_link(self) -> Link:
        if self._linking is None or self._linking.done():
            if self._link and not self._link.channel.closed and self._files() == self._files_seen:
                return self._link
            self._linking = _in_background(self._relink())
        return await asyncio.shield(self._linking)

    async def _relink(self) -> Link:
        files = self._files()
        servers = await find_servers(self._options.url)
        found = {server.runtime_file for server in servers}
        self._files_seen = [file for file in files if file in found or not is_new(file)]
        link = self._link if self._link and not self._link.channel.closed else None
        try:
            server = self._choice.choose(servers, link.server if link else None)
        except CallFailed:
            self._unlink()
            raise
        if link and server is link.server:
            return link
        self._unlink()
        self._link = await Link.open(server, self.tool_list)
        if self._agent:
            self._link.channel.send("name", name=self._agent)
        return self._link

    def _unlink(self) -> None:
        if self._link:
            self._link.retire()
        self._link = None

    def _settle_on(self, server: Server, call: Call) -> None:
        """Under another root the agent's paths name other files, so it must look first."""
        own = self._choice.own or server
        if own.root == server.root:
            if own.url != server.url:
                self._news.moved(own, server)
            self._choice.own, self._root_announced = server, None
        elif self._root_announced != server.root or call["name"] not in LOOKING_TOOLS:
            self._root_announced = server.root
            raise CallFailed(
                f"The call was not run: the Jupyter server is now {server}, and earlier "
                f"calls went to one with the root {own.root}. Paths are now relative "
                f"to the new root. If that is intended, call {' or '.join(LOOKING_TOOLS)}; "
                "other calls work after that."
            )

    async def _ensure_page(self, link: Link) -> None:
        if await link.wait_for_page():
            return
        if not (self._options.opens_browser and await self._pages.open_and_wait(link)):
            raise CallFailed(
                "No Jupyter page is open, so the call was not run. Ask the user to open "
                f"{link.server.url} in a browser, and to sign in if it asks. Then repeat the call."
            )


def _if_needs_page(reply: Reply) -> Json | None:
    # Most results need no parsing, and some are large.
    result: Json = json.loads(reply["text"]) if '"needsPage"' in reply["text"] else {}
    return result if result.get("needsPage") is True else None


def _in_background(work: Coroutine[None, None, T]) -> asyncio.Task[T]:
    task = asyncio.create_task(work)
    # Its failure may outlive every caller.
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    return task
