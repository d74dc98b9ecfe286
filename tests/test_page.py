import asyncio

import pytest

from jupyter_webmcp.protocol import CallFailed
from jupyter_webmcp.server import page

from .support import Peer, call_of, page_of, soon

pytestmark = pytest.mark.anyio


async def test_only_a_page_whose_script_runs_answers() -> None:
    closed = Peer(ping=None)
    closed.channel.close()
    assert await page_of(Peer(ping=None)).answers(5)
    assert not await page_of(closed).answers(5)
    assert not await soon(page_of(Peer()).answers(0))


async def test_a_call_whose_page_closes_may_have_run() -> None:
    peer = Peer()
    calling = asyncio.create_task(page_of(peer).call(call_of()))
    await peer.first("call")
    peer.channel.close()
    with pytest.raises(CallFailed, match=r"closed, reloaded.*may have taken effect"):
        await soon(calling)


async def test_a_call_is_cancelled_when_its_page_freezes(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(page, "HEARTBEAT_SECONDS", 0)
    monkeypatch.setattr(page, "SILENCE_SECONDS", 0)
    peer = Peer()
    with pytest.raises(CallFailed, match="stopped responding"):
        await soon(page_of(peer).call(call_of()))
    assert {"type": "cancel", "id": peer.of_type("call")[0]["id"]} in peer.received


async def test_a_long_call_goes_on_while_its_page_answers(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(page, "HEARTBEAT_SECONDS", 0)
    peer = Peer(ping=None)
    calling = asyncio.create_task(page_of(peer).call(call_of()))
    sent = await peer.first("call")
    for _ in range(3):
        peer.received.clear()
        await peer.first("ping")
    peer.channel.take_answer({"id": sent["id"], "body": {"text": "done"}})
    assert (await soon(calling))["text"] == "done"
