"""What proves who made a request, kept so that the keeper can act with the same rights."""

from dataclasses import dataclass

from jupyter_server.base.handlers import JupyterHandler

# These describe one request or one connection. Any other header may name the user, as a proxy's do.
_PER_REQUEST = ("accept", "content-", "sec-", "mcp-", "if-")
_PER_CONNECTION = (
    "connection",
    "expect",
    "keep-alive",
    "origin",
    "range",
    "te",
    "transfer-encoding",
    "upgrade",
)


def describes_request(header: str) -> bool:
    return header.lower().startswith(_PER_REQUEST) or header.lower() in _PER_CONNECTION


@dataclass(frozen=True)
class Credentials:
    headers: tuple[tuple[str, str], ...]
    token: str
    remote_ip: str | None
    protocol: str
    # The server's base URL as this caller knows it.
    url: str

    @classmethod
    def of(cls, handler: JupyterHandler, page_token: str = "") -> "Credentials":
        """A page sends its token with its requests, but cannot with its socket's."""
        request = handler.request
        headers = {
            name.lower(): value
            for name, value in request.headers.items()
            if not describes_request(name)
        }
        if token := handler.get_query_argument("token", page_token):
            headers.setdefault("authorization", f"token {token}")
        # A page signs in with a cookie, which counts only beside this header.
        if xsrf := handler.get_cookie("_xsrf"):
            headers["x-xsrftoken"] = xsrf
        return cls(
            headers=tuple(headers.items()),
            token=headers.get("authorization", "").rpartition(" ")[2],
            remote_ip=request.remote_ip,
            protocol=request.protocol,
            url=f"{request.protocol}://{request.host}{handler.base_url}",
        )
