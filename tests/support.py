import asyncio
import json
from collections.abc import Awaitable
from pathlib import Path
from typing import TypeVar

from jupyter_webmcp.command.servers import Server
from jupyter_webmcp.protocol import Call, Channel, Json, Reply
from jupyter_webmcp.server.credentials import Credentials
from jupyter_webmcp.server.page import Page

T = TypeVar("T")

CREDENTIALS = Credentials(
    headers=(("host", "localhost:1"), ("authorization", "token first")),
    token="first",
    remote_ip="127.0.0.2",
    protocol="https",
    url="https://localhost:1/base/",
)


def listing(name: str) -> Json:
    hints = {"readOnlyHint": True, "consequentialHint": False, "untrustedContentHint": True}
    return {
        "name": name,
        "title": name,
        "description": name,
        "inputSchema": {"type": "object"},
        "annotations": hints,
    }


def call_of(name: str = "read_file", **args: object) -> Call:
    return Call(name=name, args=args, agent="Agent", agentId="1", waited=0)


def reply_of(text: str) -> Reply:
    return Reply(text=text, isError=False, images=[])


def local_server(name: str, root: Path, **status: object) -> Server:
    return Server(f"http://{name}/", "secret", str(root), Path(f"{name}.json"), hash(name), status)


async def soon(awaitable: Awaitable[T]) -> T:
    """Makes a test fail where it would hang."""
    return await asyncio.wait_for(awaitable, 5)


class Peer:
    """The far end of a channel. It answers the kinds of request that are in `answers`."""

    def __init__(self, **answers: object) -> None:
        self.answers = answers
        self.received: list[Json] = []
        self.channel = Channel(self._receive)
        self._arrived = asyncio.Event()

    def of_type(self, kind: str) -> list[Json]:
        return [message for message in self.received if message["type"] == kind]

    async def first(self, kind: str) -> Json:
        while not self.of_type(kind):
            self._arrived.clear()
            await soon(self._arrived.wait())
        return self.of_type(kind)[0]

    def _receive(self, text: str) -> "asyncio.Future[None]":
        message = json.loads(text)
        self.received.append(message)
        self._arrived.set()
        loop = asyncio.get_running_loop()
        if message["type"] in self.answers:
            answer = {"id": message["id"], "body": self.answers[message["type"]]}
            loop.call_soon(self.channel.take_answer, answer)
        return loop.create_future()


def page_of(peer: Peer, tab: str = "t1", idle: float | None = 0) -> Page:
    return Page(peer.channel, {"tab": tab, "app": "JupyterLab", "idleSeconds": idle})
