"""Joins one user's agents, pages and keeper."""

import asyncio
import time
from contextlib import suppress

import anyio

from ..protocol import Call, CallFailed, Channel, Json, Reply
from ..tool_list import ToolList
from .credentials import Credentials
from .keeper import Keeper, KeeperSetup
from .page import Page
from .stored_state import StoredState
from .tokens import mask

# How long a page may take to come back after a reload or a server restart.
RETURN_SECONDS = 10
# How long the preferred page may stay silent before another one is used.
PREFERENCE_SECONDS = 4
BUSY_SECONDS = 12


class Switchboard:
    def __init__(
        self,
        started_at: float,
        tokens: list[str],
        state: StoredState,
        keeper: KeeperSetup | None = None,
    ) -> None:
        self.state = state
        self.keeper = Keeper(keeper, self) if keeper else None
        self.tool_list = ToolList()
        self._tokens = tokens
        self._pages: list[Page] = []
        self._agent_sockets: set[Channel] = set()
        self._names: dict[object, str] = {}
        self._has_page = asyncio.Event()
        self._relisting: asyncio.Task[None] | None = None
        self._expected_until = started_at + RETURN_SECONDS
        self._is_restart = state.pages_were_left()

    @property
    def pages(self) -> list[Page]:
        """The one that the user touched last comes first."""
        return sorted(self._pages, key=lambda page: page.touched_at, reverse=True)

    @property
    def agents(self) -> list[str]:
        return sorted(set(self._names.values()))

    @property
    def engine(self) -> str:
        return "keeper" if self.keeper else "page"

    def act_as(self, credentials: Credentials) -> None:
        if self.keeper:
            self.keeper.act_as(credentials)

    def may_act_as(self, credentials: Credentials) -> None:
        """For what can start a keeper, but must not change the rights of calls under way."""
        if self.keeper and not self.keeper.pid:
            self.keeper.act_as(credentials)

    def page_of(self, tab: str, connection: int) -> Page | None:
        return next((p for p in self._pages if (p.tab, p.connection) == (tab, connection)), None)

    def introduce(self, page: Page) -> None:
        """Makes a page one of the keeper's windows."""
        if self.keeper and page.documents is not None:
            self.keeper.send(
                "window", tab=page.tab, connection=page.connection, documents=page.documents
            )

    def to_keeper(self, page: Page, body: Json, starts: bool) -> None:
        """Passes on a window's message. Only one that `starts` is worth starting a keeper for."""
        if not self.keeper or page not in self._pages:
            return
        try:
            if starts:
                self._refuse_other_engines()
                self.keeper.start()
            self.keeper.send("fromWindow", tab=page.tab, body=body)
        except CallFailed as failure:
            refusal = {"code": failure.code, "message": str(failure)}
            page.channel.send(
                "keeper", body={"type": "failure", "id": body["id"], "failure": refusal}
            )

    async def stop(self) -> None:
        if self._relisting:
            self._relisting.cancel()
        if self._pages:
            self.state.leave_pages()
        if self.keeper:
            await self.keeper.stop()

    def pause(self, paused: bool) -> None:
        self.state.paused = paused
        self.controls_changed()

    def controls_changed(self) -> None:
        if self.keeper:
            self.keeper.send_controls()
        self.announce()

    def offer_tools(self, tools: list[Json]) -> None:
        """The keeper's list counts only while no page has one, as a page's has more."""
        if all(page.tools is None for page in self._pages) and self.tool_list.update(tools):
            for channel in self._agent_sockets:
                self._send_state(channel, tools)

    async def refresh_tools(self) -> None:
        """With no page to list the tools, only the keeper knows what settings make of them."""
        keeper = self.keeper
        if not keeper or self._pages or (self._relisting and self._names):
            return
        if keeper.pid or not keeper.settings.are_default():
            with suppress(CallFailed):
                self.offer_tools(await keeper.request("tools"))
        else:
            self.offer_tools(ToolList().tools)

    def add_page(self, page: Page) -> None:
        # A page may reconnect before its old socket is known to be dead.
        for former in self.pages:
            if former.tab == page.tab:
                self.remove_page(former)
        self._pages.append(page)
        self._has_page.set()
        self._is_restart = False
        self.introduce(page)
        self.announce()

    def remove_page(self, page: Page) -> None:
        page.channel.close()
        if page in self._pages:
            self._pages.remove(page)
            if self.keeper:
                self.keeper.send("windowGone", tab=page.tab)
                if self._relisting:
                    self._relisting.cancel()
                self._relisting = asyncio.create_task(self._relist())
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
        self._send_state(channel, self.tool_list.tools)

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
        keeper = self.keeper
        for page in pages:
            page.channel.send(
                "state",
                agents=self.agents,
                paused=self.state.paused,
                keeper=keeper
                and {"pid": keeper.pid, "settings": keeper.settings.read().get("raw")},
            )
        tools = next((page.tools for page in pages if page.tools is not None), None)
        changed = tools is not None and self.tool_list.update(tools)
        for channel in self._agent_sockets:
            self._send_state(channel, tools if changed else None)

    async def wait_for_page(self, seconds: float = 0) -> bool:
        """Waits longer than `seconds` while a page is likely to be on its way back."""
        if not self._pages:
            with anyio.move_on_after(max(seconds, self._expected_until - time.monotonic())):
                await self._has_page.wait()
        return bool(self._pages)

    async def call(self, call: Call) -> Reply:
        start = time.monotonic()

        def now() -> Call:
            return {**call, "waited": call["waited"] + time.monotonic() - start}

        reply: Reply
        if self.keeper:
            if self._is_restart:
                # Such a page can hold edits and access levels that its file lacks.
                await self.wait_for_page()
            self._refuse_other_engines()
            tab = await self._ready_window()
            reply = await self.keeper.request("call", call=now(), tab=tab)
        else:
            page = await self._ready_page(call)
            reply = await page.call(now())
        # A page masks the tokens that it loaded with, but a restarted server has new ones.
        reply["text"] = mask(reply["text"], self._tokens)
        return reply

    async def _relist(self) -> None:
        """A page's own tools stay listed while it may be reloading."""
        await asyncio.sleep(RETURN_SECONDS)
        self._relisting = None
        if self._names:
            await self.refresh_tools()

    def _send_state(self, channel: Channel, tools: list[Json] | None) -> None:
        channel.send("state", tools=tools, hasPage=bool(self._pages), engine=self.engine)

    def _refuse_other_engines(self) -> None:
        """The keeper would know nothing of such a page's open documents, or of its Pause."""
        if any(page.documents is None for page in self._pages):
            raise CallFailed(
                "A Jupyter page was loaded before the server was upgraded or its set-up changed, "
                "so the call was not run. Ask the user to reload their Jupyter tabs."
            )

    async def _ready_window(self) -> str | None:
        """The tab that a call is to use. Its answer follows all that it has said before."""
        for page in self.pages:
            if not page.is_silent:
                if await page.answers(PREFERENCE_SECONDS):
                    return page.tab
                page.is_silent = True
        return None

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
