import json
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from jupyter_webmcp.command.servers import find_servers
from jupyter_webmcp.protocol import Json

pytestmark = pytest.mark.anyio


@dataclass
class Stub:
    """A status endpoint on loopback."""

    url: str
    code: int = 200
    body: Json = field(default_factory=lambda: {"root": "/served", "pid": os.getpid()})
    credentials: list[str | None] = field(default_factory=list)


@pytest.fixture
async def stub(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> AsyncIterator[Stub]:
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_TOKEN", "given")
    sockets = bind_sockets(0, "127.0.0.1")
    stub = Stub(f"http://127.0.0.1:{sockets[0].getsockname()[1]}/")

    class Status(RequestHandler):
        def get(self) -> None:
            stub.credentials.append(self.request.headers.get("Authorization"))
            self.set_status(stub.code)
            self.set_header("Location", self.request.path)
            self.finish(stub.body)

    server = HTTPServer(Application([("/webmcp/status", Status)]))
    server.add_sockets(sockets)
    yield stub
    server.stop()


def write_runtime_file(folder: Path, url: str, pid: int) -> None:
    info = {"url": url, "token": "stored", "root_dir": "/listed", "pid": pid}
    (folder / f"jpserver-{pid}.json").write_text(json.dumps(info))


async def test_only_a_living_server_is_sent_its_token(stub: Stub, tmp_path: Path) -> None:
    write_runtime_file(tmp_path, stub.url, os.getpid())
    write_runtime_file(tmp_path, stub.url, 2**31 - 1)
    (tmp_path / "jpserver-0.json").write_text("{")
    assert [server.root for server in await find_servers(None)] == ["/served"]
    assert stub.credentials == ["token stored"]


async def test_the_file_of_an_earlier_server_on_the_port_is_ignored(
    stub: Stub, tmp_path: Path
) -> None:
    write_runtime_file(tmp_path, stub.url, os.getpid())
    stub.body["pid"] += 1
    assert await find_servers(None) == []


@pytest.mark.parametrize(
    ("code", "problem"),
    [(403, "refused the token in JUPYTER_TOKEN"), (302, "a redirect"), (404, "answered HTTP 404")],
)
async def test_a_refusal_names_its_cause_and_no_redirect_is_followed(
    stub: Stub, code: int, problem: str
) -> None:
    stub.code, stub.body = code, {}
    [server] = await find_servers(stub.url)
    assert problem in str(server.problem)
    assert stub.credentials == ["token given"]
