"""The keeper's way to its server: a private port onto the same Tornado application.

So TLS, a Unix socket, a base URL and a hub are all alike to the keeper, and it
holds no credential. Jupyter authorizes each of its requests as the user's own.
"""

import secrets
from collections.abc import Awaitable, Callable

from tornado import httputil, web
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from .credentials import Credentials, describes_request

HOST = "127.0.0.1"


class Gateway(httputil.HTTPServerConnectionDelegate):
    def __init__(self, app: web.Application, credentials: Callable[[], Credentials]) -> None:
        self.app = app
        self.credentials = credentials
        self.prefix = f"/{secrets.token_hex(24)}/"
        [socket] = bind_sockets(0, HOST)
        self.address = f"{HOST}:{socket.getsockname()[1]}"
        server = app.settings.get("serverapp")
        self._server = HTTPServer(
            self,
            max_body_size=server and server.max_body_size,
            max_buffer_size=server and server.max_buffer_size,
        )
        self._server.add_socket(socket)

    @property
    def url(self) -> str:
        """Its path is the secret."""
        return f"http://{self.address}{self.prefix}"

    def start_request(
        self, server_conn: object, request_conn: httputil.HTTPConnection
    ) -> httputil.HTTPMessageDelegate:
        return _Request(self, request_conn, self.app.start_request(server_conn, request_conn))

    async def close(self) -> None:
        self._server.stop()
        await self._server.close_all_connections()


class _Request(httputil.HTTPMessageDelegate):
    def __init__(
        self,
        gateway: Gateway,
        connection: httputil.HTTPConnection,
        inner: httputil.HTTPMessageDelegate,
    ) -> None:
        self._gateway = gateway
        self._connection = connection
        self._inner = inner

    def headers_received(
        self,
        start_line: httputil.RequestStartLine | httputil.ResponseStartLine,
        headers: httputil.HTTPHeaders,
    ) -> Awaitable[None] | None:
        assert isinstance(start_line, httputil.RequestStartLine)
        gateway = self._gateway
        allowed = f"{gateway.prefix}api/"
        if not secrets.compare_digest(start_line.path[: len(allowed)].encode(), allowed.encode()):
            # Tornado answers 400 and hangs up, before it reads any body.
            raise httputil.HTTPInputError("Only the keeper may use this port")
        credentials = gateway.credentials()
        for name in [name for name in headers if not describes_request(name)]:
            del headers[name]
        headers.pop("Origin", None)
        headers.update(credentials.headers)
        path = gateway.app.settings["base_url"] + start_line.path[len(gateway.prefix) :]
        if start_line.method == "GET":
            # Calls count as activity. The keeper's own looks must not keep a server from culling.
            path += ("&" if "?" in path else "?") + "no_track_activity=1"
        context = self._connection.context  # type: ignore[attr-defined]
        context.remote_ip, context.protocol = credentials.remote_ip, credentials.protocol
        self._connection.stream.set_nodelay(True)  # type: ignore[attr-defined]
        return self._inner.headers_received(start_line._replace(path=path), headers)

    def data_received(self, chunk: bytes) -> Awaitable[None] | None:
        return self._inner.data_received(chunk)

    def finish(self) -> None:
        self._inner.finish()

    def on_connection_close(self) -> None:
        self._inner.on_connection_close()
