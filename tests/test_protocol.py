import asyncio
import json
import math

import pytest
from tornado.websocket import WebSocketClosedError

from jupyter_webmcp import protocol
from jupyter_webmcp.protocol import CallFailed, Channel, Disconnected

from .support import Peer, soon

pytestmark = pytest.mark.anyio


async def test_answers_reach_their_own_requests_in_any_order() -> None:
    peer = Peer()
    requests = asyncio.gather(peer.channel.request("a"), peer.channel.request("b"))
    for kind in "ba":
        peer.channel.take_answer({"id": (await peer.first(kind))["id"], "body": kind})
    assert list(await soon(requests)) == ["a", "b"]


async def test_a_cancelled_request_tells_the_other_end_and_ignores_a_late_answer() -> None:
    peer = Peer()
    request = asyncio.create_task(peer.channel.request("call"))
    sent = await peer.first("call")
    request.cancel()
    peer.channel.take_answer({"id": sent["id"], "body": "late"})
    assert await peer.first("cancel") == {"type": "cancel", "id": sent["id"]}


async def test_closing_fails_the_waiting_request_and_sends_no_later_one() -> None:
    peer = Peer()
    request = asyncio.create_task(peer.channel.request("call"))
    await peer.first("call")
    peer.channel.close()
    for failing in (request, peer.channel.request("call")):
        with pytest.raises(Disconnected):
            await soon(failing)
    assert len(peer.received) == 1


@pytest.mark.parametrize(
    ("value", "code"), [("x" * 100, "TOO_LARGE"), (math.nan, "INVALID_ARGUMENT")]
)
async def test_what_a_page_could_not_take_is_not_sent(
    monkeypatch: pytest.MonkeyPatch, value: object, code: str
) -> None:
    monkeypatch.setattr(protocol, "MAX_MESSAGE_BYTES", 100)
    peer = Peer(call=None)
    with pytest.raises(CallFailed) as failure:
        await peer.channel.request("call", value=value)
    assert (failure.value.code, peer.received) == (code, [])


async def test_a_write_to_a_dead_socket_waits_for_its_close() -> None:
    def write(_: str) -> "asyncio.Future[None]":
        asyncio.get_running_loop().call_soon(channel.close)
        raise WebSocketClosedError

    channel = Channel(write)
    with pytest.raises(Disconnected):
        await soon(channel.request("call"))


def test_a_failure_reads_like_a_result_of_the_page() -> None:
    reply = CallFailed("Why.", "TOO_LARGE").reply()
    result = {"success": False, "isError": True, "code": "TOO_LARGE", "error": "Why."}
    assert (json.loads(reply["text"]), reply["isError"]) == (result, True)
