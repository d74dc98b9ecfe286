"""Finds Jupyter servers and asks each what it offers."""

import asyncio
import json
import os
import ssl
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.simple_httpclient import HTTPTimeoutError

from ..protocol import Json

TOKEN_VARIABLE = "JUPYTER_TOKEN"
LOCAL_SECONDS = 3
REMOTE_SECONDS = 10


@dataclass(frozen=True)
class Server:
    # The base URL, with a final slash and no token.
    url: str
    token: str = field(repr=False)
    root: str = ""
    # Where a local server was found.
    runtime_file: Path | None = None
    pid: int | None = None
    # What it answered, or why it cannot be used.
    status: Json | None = None
    problem: str | None = None

    def __str__(self) -> str:
        return f"{self.url} (root {self.root})" if self.root else self.url

    @property
    def has_keeper(self) -> bool:
        return (self.status or {}).get("engine") == "keeper"

    @property
    def started_by_agent(self) -> bool:
        """Whether a `jupyter webmcp` on this machine started it."""
        return bool(self.runtime_file and (self.status or {}).get("startedByAgent"))

    def holds(self, folder: Path) -> bool:
        return bool(self.runtime_file) and folder.is_relative_to(Path(self.root).resolve())

    def request(self, endpoint: str, *, websocket: bool = False) -> HTTPRequest:
        seconds = LOCAL_SECONDS if self.runtime_file else REMOTE_SECONDS
        base = self.url.replace("http", "ws", 1) if websocket else self.url
        return HTTPRequest(
            f"{base}webmcp/{endpoint}",
            headers={"Authorization": f"token {self.token}"} if self.token else {},
            connect_timeout=seconds,
            request_timeout=seconds,
            # A redirect would carry the token to wherever it points.
            follow_redirects=False,
        )


def environment_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def runtime_files() -> list[Path]:
    return sorted(Path(jupyter_runtime_dir()).glob("jpserver-*.json"))


def is_new(runtime_file: Path) -> bool:
    """Jupyter writes its file a moment before it listens."""
    try:
        return time.time() - runtime_file.stat().st_mtime < LOCAL_SECONDS
    except OSError:
        return False


async def find_servers(url: str | None) -> list[Server]:
    """The server at `url`, or else every local one that answers."""
    if url:
        server = Server(url, environment_token())
        silent = replace(server, problem="does not answer. Check the URL, and that it is running.")
        return [await _probe(server) or silent]
    listed = filter(None, map(_read_runtime_file, runtime_files()))
    return [server for server in await asyncio.gather(*map(_probe, listed)) if server]


def _read_runtime_file(path: Path) -> Server | None:
    # Not `list_running_servers`, whose module takes a second to import.
    from jupyter_server.utils import check_pid

    try:
        info = json.loads(path.read_bytes())
        server = Server(info["url"], info["token"], info["root_dir"], path, info["pid"])
        # Whatever has taken a dead server's port must not be sent its token.
        return server if check_pid(info["pid"]) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


async def _probe(server: Server) -> Server | None:
    def unusable(problem: str) -> Server:
        return replace(server, problem=problem)

    if not server.url.startswith(("http://", "https://")):
        return unusable("listens on a Unix socket. Give --url the address that a browser uses.")
    if not (server.token.isascii() and server.token.isprintable()):
        return unusable("cannot be sent its token, which holds characters that no header can.")
    try:
        response = await AsyncHTTPClient().fetch(server.request("status"), raise_error=False)
    except ssl.SSLCertVerificationError as error:
        return unusable(
            f"has a certificate that is not trusted ({error.verify_message}). "
            "Set SSL_CERT_FILE to a file that holds it."
        )
    except HTTPTimeoutError:
        # It is there but slow. Passing it over would send the agent to other files.
        return unusable("does not answer just now. Repeat the call, or stop that server.")
    except (OSError, HTTPClientError):
        return None
    if response.code in (401, 403):
        return unusable(_refusal(server))
    try:
        status = json.loads(response.body)
        root, pid = status["root"], status["pid"]
    except (ValueError, KeyError, TypeError):
        return unusable(_absence(server, response.code))
    # Another pid means that the file is an earlier server's, on the same port.
    return replace(server, root=root, status=status) if server.pid in (None, pid) else None


def _refusal(server: Server) -> str:
    if server.token:
        source = "its runtime file" if server.runtime_file else TOKEN_VARIABLE
        return f"refused the token in {source}: it is wrong, or its user may not run code."
    if server.runtime_file:
        return (
            f"has a password but no token. Start it with {TOKEN_VARIABLE} set to a secret; "
            "the password goes on working."
        )
    return f"needs a token. Set {TOKEN_VARIABLE} in the environment of `jupyter webmcp`."


def _absence(server: Server, code: int) -> str:
    install = (
        "Install jupyter_webmcp in its environment, check `jupyter server extension list`, "
        "and restart it."
    )
    if server.runtime_file:
        return f"does not have the jupyter_webmcp server extension. {install}"
    if 300 <= code < 400:
        return (
            "answered with a redirect. On a hub, start your server in a browser first. "
            "Otherwise check --url, which must be the final address."
        )
    return (
        f"answered HTTP {code}, and not as jupyter_webmcp does. --url takes the base URL of a "
        "running server, without /lab or /tree, as in https://hub.example.org/user/NAME/. "
        f"If that is right: {install}"
    )
