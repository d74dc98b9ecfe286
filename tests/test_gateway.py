import json
from collections.abc import AsyncIterator
from dataclasses import replace

import pytest
from tornado import web
from tornado.httpclient import AsyncHTTPClient

from jupyter_webmcp.server.gateway import Gateway

from .support import CREDENTIALS

pytestmark = pytest.mark.anyio


class Echo(web.RequestHandler):
    def get(self) -> None:
        request = self.request
        seen = {"uri": request.uri, "ip": request.remote_ip, "protocol": request.protocol}
        self.finish({**seen, **request.headers})


@pytest.fixture
async def gateway() -> AsyncIterator[Gateway]:
    gateway = Gateway(web.Application([(".*", Echo)], base_url="/base/"), lambda: CREDENTIALS)
    yield gateway
    await gateway.close()


async def test_a_request_arrives_as_the_latest_callers_and_as_nobody_elses(
    gateway: Gateway,
) -> None:
    async def seen() -> dict[str, str]:
        headers = {"Cookie": "own", "X-User": "own"}
        response = await AsyncHTTPClient().fetch(f"{gateway.url}api/a?b", headers=headers)
        return dict(json.loads(response.body))

    first = await seen()
    assert first["uri"] == "/base/api/a?b&no_track_activity=1"
    assert (first["Authorization"], first["Host"]) == ("token first", "localhost:1")
    assert (first["ip"], first["protocol"]) == ("127.0.0.2", "https")
    assert not {"Cookie", "X-User"} & set(first)
    gateway.credentials = lambda: replace(CREDENTIALS, headers=(("host", "a"), ("cookie", "b")))
    second = await seen()
    assert second["Cookie"] == "b"
    assert "Authorization" not in second


@pytest.mark.parametrize("path", ["/base/api/a", f"/{'0' * 48}/api/a", "{secret}webmcp/status"])
async def test_it_refuses_all_but_the_api_under_the_secret(gateway: Gateway, path: str) -> None:
    url = f"http://{gateway.address}{path.format(secret=gateway.prefix)}"
    assert (await AsyncHTTPClient().fetch(url, raise_error=False)).code == 400
