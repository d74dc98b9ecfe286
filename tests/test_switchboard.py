import asyncio
import math

import pytest

from jupyter_webmcp.protocol import CallFailed
from jupyter_webmcp.server import switchboard
from jupyter_webmcp.server.page import Page
from jupyter_webmcp.server.stored_state import StoredState
from jupyter_webmcp.server.switchboard import Switchboard

from .support import Peer, call_of, listing, page_of, reply_of, soon

pytestmark = pytest.mark.anyio

TOKENS = ["a" * 48, "b" * 32, "short"]


@pytest.fixture
def board(state: StoredState) -> Switchboard:
    return Switchboard(-math.inf, TOKENS, state)


def join(board: Switchboard, tab: str, idle: float | None = 0, text: str = "") -> Page:
    page = page_of(Peer(ping=None, call=reply_of(text or tab)), tab, idle)
    board.add_page(page)
    return page


async def answer(board: Switchboard, **args: str) -> str:
    return (await soon(board.call(call_of("read_file", **args))))["text"]


async def test_a_call_goes_to_the_page_that_the_user_touched_last(board: Switchboard) -> None:
    untouched = join(board, "t1", None)
    join(board, "t2", 1)
    join(board, "t3", 60)
    assert await answer(board) == "t2"
    board.touch(untouched)
    assert await answer(board) == "t1"


@pytest.mark.parametrize("field", ["pendingId", "dialogId"])
async def test_an_id_leads_back_to_the_tab_that_made_it(board: Switchboard, field: str) -> None:
    join(board, "t1", 60)
    join(board, "t2")
    assert await answer(board, **{field: "t1-4"}) == "t1"
    assert await answer(board, **{field: "t9-4"}) == "t2"


async def test_a_frozen_page_never_gets_a_call(
    board: Switchboard, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(switchboard, "PREFERENCE_SECONDS", 0.05)
    frozen = Peer()
    board.add_page(page_of(frozen))
    other = join(board, "t2", 60)
    assert await answer(board) == "t2"
    board.remove_page(other)
    monkeypatch.setattr(switchboard, "BUSY_SECONDS", 0)
    with pytest.raises(CallFailed, match="frozen or busy"):
        await answer(board)
    assert frozen.of_type("call") == []


async def test_a_call_with_no_page_fails_unless_one_is_reloading(board: Switchboard) -> None:
    with pytest.raises(CallFailed, match="No Jupyter page is open"):
        await answer(board)
    board.remove_page(join(board, "t1"))
    asyncio.get_running_loop().call_soon(join, board, "t2")
    assert (await board.call(call_of()))["text"] == "t2"


async def test_a_page_that_reconnects_replaces_its_old_socket(board: Switchboard) -> None:
    old, new = join(board, "t1"), join(board, "t1")
    assert old.channel.closed
    board.remove_page(old)
    assert board.pages == [new]


async def test_the_servers_tokens_are_masked_unless_they_could_be_words(board: Switchboard) -> None:
    join(board, "t1", text=" ".join(TOKENS))
    assert await answer(board) == "[token] [token] short"


async def test_a_name_is_shown_until_its_last_agent_has_gone(board: Switchboard) -> None:
    peer = Peer()
    board.add_page(page_of(peer))
    for key in (1, 2):
        board.name_agent(key, "Claude")
    board.remove_agent(1)
    assert peer.received[-1]["agents"] == ["Claude"]
    board.remove_agent(2)
    assert peer.received[-1]["agents"] == []


async def test_agents_hear_of_a_pages_tools_and_keep_them_when_it_goes(board: Switchboard) -> None:
    agent = Peer()
    board.add_agent_socket(agent.channel)
    page = join(board, "t1")
    page.tools = [listing("own")]
    board.announce()
    board.remove_page(page)
    assert [(state["hasPage"], state["tools"]) for state in agent.received] == [
        (False, [listing("built_in")]),
        (True, None),
        (True, [listing("own")]),
        (False, None),
    ]
    assert board.tool_list.tools == [listing("own")]
