"""What travels between an agent, the Jupyter server and a page."""

import asyncio
import itertools
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypedDict

from tornado.websocket import WebSocketClosedError

Json = dict[str, Any]

# Holds the page's 10 MB of arguments, even when JSON escapes triple them.
MAX_MESSAGE_BYTES = 32_000_000

MAY_HAVE_RUN = (
    "The call may have taken effect, and a kernel may still be running it. "
    "It was not repeated: read the document before you repeat it."
)


class Call(TypedDict):
    name: str
    args: Json
    # The client's name, which two clients can share.
    agent: str
    # The same for all calls of one agent, and for no other's. None if that is not known.
    agentId: str | None
    # Seconds already spent looking for a page, which come off the default wait.
    waited: float


class Reply(TypedDict):
    # The result, as the page serialised it.
    text: str
    isError: bool
    images: list[dict[str, str]]


class CallFailed(Exception):
    """A failure on the way to the page. The message names the cause and the next step."""

    def __init__(self, message: str, code: str = "SERVER_ERROR") -> None:
        super().__init__(message)
        self.code = code

    def reply(self) -> Reply:
        result = {"success": False, "isError": True, "code": self.code, "error": str(self)}
        text = json.dumps(result, separators=(",", ":"))
        return {"text": text, "isError": True, "images": []}


class Disconnected(Exception):
    """The other end of a channel went away before it answered."""


class Channel:
    """Notices, requests and their answers over one websocket. Nothing is ever sent twice."""

    def __init__(self, write: Callable[[str], "asyncio.Future[None]"]) -> None:
        self.closed = False
        self._write = write
        self._ids = itertools.count(1)
        self._awaited: dict[int, asyncio.Future[Any]] = {}

    def send(self, kind: str, **fields: object) -> None:
        self._send_text(_encode({"type": kind, **fields}))

    async def request(self, kind: str, **fields: object) -> Any:  # noqa: ANN401
        request_id = next(self._ids)
        text = _encode({"type": kind, "id": request_id, **fields})
        if len(text) > MAX_MESSAGE_BYTES:
            message = "The arguments are over the limit of 10 MB. Send less in each call."
            raise CallFailed(message, "TOO_LARGE")
        if self.closed:
            raise Disconnected
        answer = self._awaited[request_id] = asyncio.get_running_loop().create_future()
        self._send_text(text)
        try:
            return await answer
        except asyncio.CancelledError:
            self.send("cancel", id=request_id)
            raise
        finally:
            del self._awaited[request_id]

    def take_answer(self, message: Json) -> None:
        answer = self._awaited.get(message["id"])
        if answer and not answer.done():
            answer.set_result(message.get("body"))

    def close(self) -> None:
        self.closed = True
        for answer in self._awaited.values():
            if not answer.done():
                answer.set_exception(Disconnected())

    def _send_text(self, text: str) -> None:
        # A failed write is followed by the socket's close, which settles every request.
        with suppress(WebSocketClosedError):
            self._write(text).add_done_callback(lambda sent: sent.cancelled() or sent.exception())


def _encode(message: Json) -> str:
    try:
        return json.dumps(message, separators=(",", ":"), allow_nan=False)
    except ValueError:
        raise CallFailed("A number in the arguments is not finite.", "INVALID_ARGUMENT") from None
