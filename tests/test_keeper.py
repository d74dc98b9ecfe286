import asyncio
import logging
import math
import sys
import time
from collections.abc import AsyncIterator
from typing import cast

import pytest
from tornado.web import Application

from jupyter_webmcp.protocol import CallFailed, Json
from jupyter_webmcp.server import keeper, switchboard
from jupyter_webmcp.server.keeper import KeeperSetup
from jupyter_webmcp.server.settings_file import SettingsFile
from jupyter_webmcp.server.stored_state import StoredState
from jupyter_webmcp.server.switchboard import Switchboard

from .support import CREDENTIALS, Peer, call_of, listing, page_of, soon

pytestmark = pytest.mark.anyio

# Answers a call with its pid and the call's tab, unless the call is `die` or `hang`.
STAND_IN = """
import json, os, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "ping":
        print(json.dumps({"type": "answer", "id": message["id"], "body": None}), flush=True)
    elif message["type"] == "call":
        name = message["call"]["name"]
        name == "die" and sys.exit(1)
        name == "hang" and time.sleep(60)
        body = {"text": f"{os.getpid()} {message['tab']}", "isError": False, "images": []}
        print(json.dumps({"type": "answer", "id": message["id"], "body": body}), flush=True)
"""


class DefaultSettings:
    def read(self) -> Json:
        return {"raw": "{}"}

    def are_default(self) -> bool:
        return True


@pytest.fixture
def command() -> list[str]:
    return [sys.executable, "-c", STAND_IN]


@pytest.fixture
def setup(command: list[str]) -> KeeperSetup:
    settings = cast(SettingsFile, DefaultSettings())
    return KeeperSetup(Application(), lambda _: command, False, logging.getLogger(), settings, [])


@pytest.fixture
async def board(state: StoredState, setup: KeeperSetup) -> AsyncIterator[Switchboard]:
    board = Switchboard(-math.inf, [], state, setup)
    board.act_as(CREDENTIALS)
    yield board
    await board.stop()


def join(board: Switchboard, peer: Peer, tab: str, idle: float = 0) -> None:
    page = page_of(peer, tab, idle)
    page.documents = []
    board.add_page(page)


async def answer(board: Switchboard, name: str = "read_file") -> list[str]:
    return (await soon(board.call(call_of(name))))["text"].split()


async def test_only_a_call_starts_it_and_all_calls_share_it(board: Switchboard) -> None:
    await board.refresh_tools()
    join(board, Peer(ping=None), "t1")
    board.pause(True)
    assert board.keeper
    assert board.keeper.pid is None
    first, second = await asyncio.gather(answer(board), answer(board))
    assert first == second == [str(board.keeper.pid), "t1"]


@pytest.mark.parametrize("fault", ["die", "hang"])
async def test_after_a_fault_the_call_is_unknown_and_the_next_gets_a_new_keeper(
    board: Switchboard, monkeypatch: pytest.MonkeyPatch, fault: str
) -> None:
    monkeypatch.setattr(keeper, "HEARTBEAT_SECONDS", 0.05)
    before = await answer(board)
    with monkeypatch.context() as patch, pytest.raises(CallFailed, match="may have taken effect"):
        patch.setattr(keeper, "SILENCE_SECONDS", 0.05)
        await answer(board, fault)
    assert await answer(board) != before


async def test_after_a_restart_a_call_waits_for_the_pages_that_were_open(
    board: Switchboard, setup: KeeperSetup
) -> None:
    join(board, Peer(ping=None), "t1")
    await board.stop()
    restarted = Switchboard(time.monotonic(), [], board.state, setup)
    restarted.act_as(CREDENTIALS)
    call = asyncio.create_task(restarted.call(call_of("read_file")))
    await asyncio.sleep(0)
    join(restarted, Peer(ping=None), "t1")
    assert (await soon(call))["text"].endswith(" t1")
    await restarted.stop()


async def test_a_frozen_page_is_passed_over_and_asked_only_once(
    board: Switchboard, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(switchboard, "PREFERENCE_SECONDS", 0.05)
    frozen = Peer()
    join(board, frozen, "t1")
    assert (await answer(board))[1] == "None"
    join(board, Peer(ping=None), "t2", 60)
    assert (await answer(board))[1] == "t2"
    assert len(frozen.of_type("ping")) == 1


async def test_a_pages_own_tools_go_once_it_is_not_coming_back(
    board: Switchboard, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(switchboard, "RETURN_SECONDS", 0.05)
    board.name_agent(1, "Agent")
    join(board, Peer(), "t1")
    [page] = board.pages
    page.tools = [listing("own")]
    board.announce()
    board.remove_page(page)
    await board.refresh_tools()
    before = board.tool_list.tools
    await soon(anext(board.tool_list.changes()))
    assert (before, board.tool_list.tools) == ([listing("own")], [listing("built_in")])


async def test_no_call_runs_beside_a_page_with_an_engine_of_its_own(board: Switchboard) -> None:
    board.add_page(page_of(Peer(ping=None)))
    with pytest.raises(CallFailed, match="reload their Jupyter tabs"):
        await answer(board)


async def test_a_runtime_that_does_not_start_says_how_to_do_without(
    board: Switchboard, command: list[str]
) -> None:
    command[0] += "-missing"
    with pytest.raises(CallFailed, match=r"could not be started.*keeper=False"):
        await answer(board)
