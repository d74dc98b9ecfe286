"""One websocket to one Jupyter server."""

import asyncio
import json
import math
import time

from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClientConnection, WebSocketError, websocket_connect

from ..protocol import (
    MAX_MESSAGE_BYTES,
    MAY_HAVE_RUN,
    Call,
    CallFailed,
    Channel,
    Disconnected,
    Reply,
)
from ..tool_list import ToolList
from .servers import Server

# A server that is suspended, or cut off, never closes its socket.
PING_SECONDS = 25
GREETING_SECONDS = 10


class Link:
    def __init__(self, server: Server, socket: WebSocketClientConnection, tools: ToolList) -> None:
        self.server = server
        self.has_page = False
        self.had_page_at = -math.inf
        self.channel = Channel(socket.write_message)
        self._socket = socket
        self._tools = tools
        self._calls = 0
        self._retired = False
        self._greeted = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, server: Server, tools: ToolList) -> "Link":
        try:
            socket = await websocket_connect(
                server.request("agent", websocket=True),
                ping_interval=PING_SECONDS,
                ping_timeout=PING_SECONDS,
                max_message_size=2 * MAX_MESSAGE_BYTES,
            )
            if socket.protocol:
                socket.protocol.set_nodelay(True)
            link = cls(server, socket, tools)
            await asyncio.wait_for(link._greeted.wait(), GREETING_SECONDS)
        except (OSError, asyncio.TimeoutError, HTTPClientError, WebSocketError) as error:
            raise CallFailed(
                f"The Jupyter server at {server} did not accept a websocket ({error}). "
                "If a proxy stands before it, that must pass websockets."
            ) from None
        return link

    async def wait_for_page(self, seconds: float = 0) -> bool:
        try:
            return self.has_page or await self.channel.request("waitForPage", seconds=seconds)
        except Disconnected:
            raise CallFailed(
                "The connection to the Jupyter server was lost, so the call was not run. "
                "Repeat it when the server is back."
            ) from None

    async def call(self, call: Call) -> Reply:
        self._calls += 1
        try:
            reply: Reply = await self.channel.request("call", call=call)
            return reply
        except Disconnected:
            raise CallFailed(
                f"The connection to the Jupyter server was lost during the call. {MAY_HAVE_RUN}"
            ) from None
        finally:
            self._calls -= 1
            if self._retired:
                self.retire()

    def retire(self) -> None:
        """Closes the socket once its calls have their answers."""
        self._retired = True
        if not self._calls:
            self._socket.close()

    async def _read(self) -> None:
        try:
            while (text := await self._socket.read_message()) is not None:
                message = json.loads(text)
                if message["type"] == "answer":
                    self.channel.take_answer(message)
                elif message["type"] == "state" and not self._retired:
                    self.has_page = message["hasPage"]
                    if self.has_page:
                        self.had_page_at = time.monotonic()
                    if message["tools"] is not None:
                        self._tools.update(message["tools"])
                    self._greeted.set()
        finally:
            self.channel.close()
