"""Joins one user's agents to that user's pages."""

import asyncio
import time

import anyio

from ..protocol import Call, CallFailed, Channel, Reply
from ..tool_list import ToolList
from .page import Page
from .tokens import mask

# How long a page may take to come back after a reload or a server restart.
RETURN_SECONDS = 10
# How long the preferred page may stay silent before another one is used.
PREFERENCE_SECONDS = 4
BUSY_SECONDS = 12


class Switchboard:
    def __init__(self, started_at: float, tokens: list[str]) -> None:
        self.tool_list = ToolList()
        self._tokens = tokens
        self._pages: list[Page] = []
        self._agent_sockets: set[Channel] = set()
        self._names: dict[object, str] = {}
        self._has_page = asyncio.Event()
        self._expected_until = started_at + RETURN_SECONDS

    @property
    def pages(self) -> list[Page]:
        """The one that the user touched last comes first."""
        return sorted(self._pages, key=lambda page: page.touched_at, reverse=True)

    @property
    def agents(self) -> list[str]:
        return sorted(set(self._names.values()))

    def add_page(self, page: Page) -> None:
        # A page may reconnect before its old socket is known to be dead.
        for former in self.pages:
            if former.tab == page.tab:
                self.remove_page(former)
        self._pages.append(page)
        self._has_page.set()
        self.announce()

    def remove_page(self, page: Page) -> None:
        page.channel.close()
        if page in self._pages:
            self._pages.remove(page)
            self._expected_until = time.monotonic() + RETURN_SECONDS
            if not self._pages:
                self._has_page.clear()
            self.announce()

    def touch(self, page: Page) -> None:
        was_first = self.pages[:1] == [page]
        page.touched_at = time.monotonic()
        if not was_first:
            self.announce()

    def add_agent_socket(self, channel: Channel) -> None:
        self._agent_sockets.add(channel)
        channel.send("state", tools=self.tool_list.tools, hasPage=bool(self._pages))

    def name_agent(self, key: object, name: str) -> None:
        if self._names.get(key) != name:
            self._names[key] = name
            self.announce()

    def remove_agent(self, key: object) -> None:
        self._agent_sockets.discard(key)
        if self._names.pop(key, None) is not None:
            self.announce()

    def announce(self) -> None:
        """Tells pages about agents, and agents about pages."""
        pages = self.pages
        for page in pages:
            page.channel.send("state", agents=self.agents)
        tools = next((page.tools for page in pages if page.tools is not None), None)
        changed = tools is not None and self.tool_list.update(tools)
        for channel in self._agent_sockets:
            channel.send("state", tools=tools if changed else None, hasPage=bool(pages))

    async def wait_for_page(self, seconds: float = 0) -> bool:
        """Waits longer than `seconds` while a page is likely to be on its way back."""
        if not self._pages:
            with anyio.move_on_after(max(seconds, self._expected_until - time.monotonic())):
                await self._has_page.wait()
        return bool(self._pages)

    async def call(self, call: Call) -> Reply:
        start = time.monotonic()
        page = await self._ready_page(call)
        reply = await page.call({**call, "waited": call["waited"] + time.monotonic() - start})
        # A page masks the tokens that it loaded with, but a restarted server has new ones.
        reply["text"] = mask(reply["text"], self._tokens)
        return reply

    async def _ready_page(self, call: Call) -> Page:
        """Only a page that has just answered gets a call, so a frozen one never runs it late."""
        deadline = time.monotonic() + BUSY_SECONDS
        while await self.wait_for_page():
            for page in self._candidates(call):
                if await page.answers(PREFERENCE_SECONDS):
                    return page
                if time.monotonic() > deadline:
                    raise CallFailed(
                        "The Jupyter page is frozen or busy, so the call was not run. "
                        "Ask the user to show or reload that browser tab."
                    )
        raise CallFailed(
            "No Jupyter page is open, so the call was not run. "
            "Ask the user to open this Jupyter server in a browser."
        )

    def _candidates(self, call: Call) -> list[Page]:
        """An id such as `t123-4` names the tab that made it."""
        scoped_id = call["args"].get("pendingId") or call["args"].get("dialogId")
        tab = scoped_id.partition("-")[0] if isinstance(scoped_id, str) else None
        return [page for page in self._pages if page.tab == tab] or self.pages
