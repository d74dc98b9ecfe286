"""The endpoints under `<base>/webmcp/`. Each is guarded like a kernel's socket."""

import asyncio
import json
import os
import secrets
from collections.abc import Callable
from datetime import datetime, timezone
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from jupyter_server.auth.decorator import authorized, ws_authenticated
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado import web
from tornado.websocket import WebSocketHandler

from ..protocol import MAX_MESSAGE_BYTES, MAY_HAVE_RUN, CallFailed, Channel, Json
from .asgi import serve_asgi
from .credentials import Credentials
from .nodelay import send_at_once
from .owners import owner_of
from .page import Page
from .switchboard import Switchboard

if TYPE_CHECKING:
    from .app import WebMCPApp

# A window can be asked for all the outputs of the largest notebook.
MAX_WINDOW_BYTES = 512_000_000

Method = TypeVar("Method", bound=Callable[..., object])
may_execute: Callable[[Method], Method] = authorized("execute", "kernels")


class OwnedHandler(JupyterHandler):
    def initialize(self, extension: "WebMCPApp") -> None:
        self.extension = extension

    @cached_property
    def switchboard(self) -> Switchboard:
        return self.extension.switchboard_of(owner_of(self))

    @cached_property
    def credentials(self) -> Credentials:
        return Credentials.of(self)

    def begin_call(self) -> None:
        self.settings["api_last_activity"] = datetime.now(timezone.utc)
        self.switchboard.act_as(self.credentials)


class StatusHandler(OwnedHandler, APIHandler):
    # A look for servers must not keep an idle one from being culled.
    _track_activity = False

    @web.authenticated
    @may_execute
    def get(self) -> None:
        board = self.switchboard
        status = {
            "pid": os.getpid(),
            "root": self.extension.root,
            "startedByAgent": self.extension.started_by_agent,
            "engine": board.engine,
            "keeperPid": board.keeper and board.keeper.pid,
            "pages": [page.app for page in board.pages],
            "agents": board.agents,
            "tools": [tool["name"] for tool in board.tool_list.tools],
        }
        self.finish(json.dumps(status))


class McpHandler(OwnedHandler, APIHandler):
    """Streamable HTTP."""

    @cached_property
    def _disconnected(self) -> asyncio.Event:
        return asyncio.Event()

    @web.authenticated
    @may_execute
    async def post(self) -> None:
        app = await self.extension.http_agents(self.switchboard)
        self.switchboard.act_as(self.credentials)
        await serve_asgi(app, self, self._disconnected)

    get = delete = post

    def on_connection_close(self) -> None:
        self._disconnected.set()


class ChannelHandler(WebSocketMixin, WebSocketHandler, OwnedHandler):
    @property
    def max_message_size(self) -> int:
        return MAX_MESSAGE_BYTES

    def set_default_headers(self) -> None:
        """Jupyter's page headers mean nothing on a websocket."""

    @ws_authenticated
    @may_execute
    async def get(self) -> None:
        await super().get()

    def open(self, *_: str, **__: str) -> None:
        super().open()
        self.channel = Channel(self.write_message)

    def on_message(self, message: str | bytes) -> None:
        send_at_once(self)
        try:
            self.receive(json.loads(message))
        except (ValueError, KeyError, TypeError):
            self.close(1008, "Not a jupyter-webmcp message")

    def receive(self, message: Json) -> None:
        raise NotImplementedError


class PageHandler(ChannelHandler):
    page: Page | None = None

    @property
    def max_message_size(self) -> int:
        return MAX_WINDOW_BYTES

    def receive(self, message: Json) -> None:
        board, page = self.switchboard, self.page
        if page is None:
            self.page = Page(self.channel, message)
            self.credentials = Credentials.of(self, str(message.get("token", "")))
            if board.keeper:
                board.keeper.mask(self.credentials.token)
            if message.get("paused"):
                board.pause(True)
            board.add_page(self.page)
            return
        page.is_silent = False
        if message["type"] == "answer":
            self.channel.take_answer(message)
        elif message["type"] == "keeper":
            purpose = message.get("purpose")
            if purpose == "call":
                self.begin_call()
            elif purpose:
                board.may_act_as(self.credentials)
            board.to_keeper(page, message["body"], starts=bool(purpose))
        elif message["type"] == "documents":
            page.documents = message["documents"]
            if not page.channel.closed:
                board.introduce(page)
        elif message["type"] == "history":
            page.history = message["updates"]
        elif message["type"] == "pause":
            board.pause(bool(message["paused"]))
        elif message["type"] == "settingsChanged":
            board.controls_changed()
        elif message["type"] == "tools":
            page.tools = message["tools"]
            board.announce()
        elif message["type"] == "touched":
            board.touch(page)

    def on_close(self) -> None:
        if self.page:
            self.switchboard.remove_page(self.page)


class AgentHandler(ChannelHandler):
    """The socket of one `jupyter webmcp` process."""

    async def open(self, *_: str, **__: str) -> None:  # type: ignore[override]
        super().open()
        self._requests: dict[int, asyncio.Task[None]] = {}
        # An older `jupyter webmcp` sends no id with its calls.
        self._agent_id = secrets.token_hex(12)
        self.switchboard.may_act_as(self.credentials)
        await self.switchboard.refresh_tools()
        if self.ws_connection:
            self.switchboard.add_agent_socket(self.channel)

    def receive(self, message: Json) -> None:
        if message["type"] == "name":
            self.switchboard.name_agent(self.channel, str(message["name"]))
        elif message["type"] == "cancel":
            if request := self._requests.get(message["id"]):
                request.cancel()
        else:
            request = self._requests[message["id"]] = asyncio.create_task(self._answer(message))
            request.add_done_callback(lambda _: self._requests.pop(message["id"], None))

    async def _answer(self, message: Json) -> None:
        body: object
        try:
            if message["type"] == "waitForPage":
                body = await self.switchboard.wait_for_page(message["seconds"])
            else:
                self.begin_call()
                message["call"].setdefault("agentId", self._agent_id)
                body = await self.switchboard.call(message["call"])
        except CallFailed as failure:
            body = failure.reply()
        except Exception:
            self.log.exception("A call could not be carried to the engine")
            cause = "The call could not be carried to the engine; Jupyter's log says why."
            body = CallFailed(f"{cause} {MAY_HAVE_RUN}", "INTERNAL_ERROR").reply()
        self.channel.send("answer", id=message["id"], body=body)

    def on_close(self) -> None:
        for request in self._requests.values():
            request.cancel()
        self.switchboard.remove_agent(self.channel)
