"""Runs an ASGI application, as the MCP SDK's HTTP server is, in a Tornado handler."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from typing import Any

from tornado.iostream import StreamClosedError
from tornado.web import RequestHandler

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
AsgiApp = Callable[[Message, Receive, Send], Awaitable[None]]

# Jupyter has dealt with the credentials, so they go no further.
_WITHHELD = ("authorization", "cookie")


async def serve_asgi(app: AsgiApp, handler: RequestHandler, disconnected: asyncio.Event) -> None:
    request = handler.request
    unread: list[Message] = [{"type": "http.request", "body": request.body}]

    async def receive() -> Message:
        if unread:
            return unread.pop()
        await disconnected.wait()
        return {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            handler.set_status(message["status"])
            for name, value in message.get("headers", []):
                handler.set_header(name.decode("latin-1"), value)
        else:
            handler.write(message.get("body", b""))
        with suppress(StreamClosedError):
            await handler.flush()

    scope = {
        "type": "http",
        "method": request.method,
        "path": request.path,
        "query_string": b"",
        "headers": [
            (name.lower().encode("latin-1"), value.encode("latin-1"))
            for name, value in request.headers.get_all()
            if name.lower() not in _WITHHELD
        ],
    }
    # An event stream is many small writes.
    request.connection.stream.set_nodelay(True)  # type: ignore[union-attr]
    await app(scope, receive, send)


def with_fallback(first: AsgiApp, second: AsgiApp) -> AsgiApp:
    """`second` answers the requests to which `first` says 404."""

    async def app(scope: Message, receive: Receive, send: Send) -> None:
        # `serve_asgi` gives the whole body in one message.
        body = await receive()
        not_found = False

        def from_the_start() -> Receive:
            unread = [body]

            async def receive_again() -> Message:
                return unread.pop() if unread else await receive()

            return receive_again

        async def send_if_found(message: Message) -> None:
            nonlocal not_found
            not_found = not_found or message.get("status") == 404
            if not not_found:
                await send(message)

        await first(scope, from_the_start(), send_if_found)
        if not_found:
            await second(scope, from_the_start(), send)

    return app
