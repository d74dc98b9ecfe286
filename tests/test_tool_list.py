import asyncio

import pytest

from jupyter_webmcp.tool_list import ToolList

from .support import listing, soon

pytestmark = pytest.mark.anyio


def test_only_a_different_list_is_a_change_and_an_empty_one_counts() -> None:
    tools = ToolList()
    assert not tools.update([listing("built_in")])
    assert tools.update([])
    assert tools.tools == []


async def test_a_listener_misses_no_change_that_comes_while_it_is_busy() -> None:
    tools = ToolList()
    changes = tools.changes()
    asyncio.get_running_loop().call_soon(tools.update, [listing("a")])
    await anext(changes)
    tools.update([listing("b")])
    assert await soon(anext(changes, "ended")) is None
