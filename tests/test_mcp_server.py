import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from jupyter_webmcp.mcp_server import NotebookServer
from jupyter_webmcp.protocol import Call, CallFailed, Json, Reply
from jupyter_webmcp.tool_list import ToolList

from .support import listing, soon

pytestmark = pytest.mark.anyio


class FakeRoute:
    def __init__(self) -> None:
        self.tool_list = ToolList()
        self.names: set[str] = set()
        self.calls: list[Call] = []

    def introduce(self, agent: str) -> None:
        self.names.add(agent)

    async def tools(self) -> list[Json]:
        return self.tool_list.tools

    async def call(self, call: Call) -> Reply:
        self.calls.append(call)
        if call["name"] == "failing":
            raise CallFailed("No page.")
        return Reply(text="{}", isError=False, images=[{"mimeType": "image/png", "data": "AA=="}])

    @property
    def agents(self) -> list[int | None]:
        """For each call that has an id, the first call with the same one."""
        ids = [call["agentId"] for call in self.calls]
        return [ids.index(each) if each else None for each in ids]


@pytest.fixture
def route() -> FakeRoute:
    return FakeRoute()


async def test_a_tools_hints_become_those_of_mcp(route: FakeRoute) -> None:
    async with Client(NotebookServer(route)) as client:
        [tool] = (await client.list_tools()).tools
    assert tool.name == "built_in"
    assert tool.annotations
    assert (tool.annotations.read_only_hint, tool.annotations.destructive_hint) == (True, False)


async def test_a_call_takes_its_arguments_and_brings_back_text_and_images(route: FakeRoute) -> None:
    async with Client(NotebookServer(route)) as client:
        result = await client.call_tool("built_in", {"a": 1})
    assert [(call["name"], call["args"]) for call in route.calls] == [("built_in", {"a": 1})]
    assert not result.is_error
    assert result.content == [
        types.TextContent(text="{}"),
        types.ImageContent(mime_type="image/png", data="AA=="),
    ]


async def test_a_failure_on_the_way_is_a_result(route: FakeRoute) -> None:
    async with Client(NotebookServer(route)) as client:
        result = await client.call_tool("failing")
    assert result.is_error
    assert isinstance(result.content[0], types.TextContent)
    assert json.loads(result.content[0].text)["error"] == "No page."


@pytest.mark.parametrize(
    ("name", "title", "shown"),
    [("cli", "Claude", "Claude"), ("x" * 99, None, "x" * 40), (" ", None, "Agent")],
)
async def test_an_agent_has_its_clients_name(
    route: FakeRoute, name: str, title: str | None, shown: str
) -> None:
    info = types.Implementation(name=name, title=title, version="1")
    async with Client(NotebookServer(route), client_info=info) as client:
        await client.call_tool("built_in")
    assert route.names == {route.calls[0]["agent"]} == {shown}


async def test_a_client_hears_when_the_tools_change(route: FakeRoute) -> None:
    async with (
        Client(NotebookServer(route)) as client,
        client.listen(tools_list_changed=True) as changes,
    ):
        route.tool_list.update([listing("new")])
        await soon(anext(aiter(changes)))
        assert [tool.name for tool in (await client.list_tools()).tools] == ["new"]


async def test_each_process_is_one_agent(route: FakeRoute) -> None:
    for _ in range(2):
        async with Client(NotebookServer(route)) as client:
            await client.call_tool("built_in")
            await client.call_tool("built_in")
    assert route.agents == [0, 0, 2, 2]


@asynccontextmanager
async def over_http(
    sessions: StreamableHTTPSessionManager, mode: str, headers: dict[str, str]
) -> AsyncIterator[Client]:
    transport = httpx2.ASGITransport(sessions.handle_request)
    async with httpx2.AsyncClient(transport=transport, headers=headers) as http:
        streams = streamable_http_client("http://127.0.0.1/", http_client=http)
        async with Client(streams, mode=mode) as client:
            yield client


@pytest.mark.parametrize(
    ("mode", "given_ids", "agents"),
    [
        ("legacy", ["", ""], [0, 0, 2, 2]),
        ("2026-07-28", ["", ""], [None] * 4),
        ("2026-07-28", ["a", "b", "a"], [0, 0, 2, 2, 0, 0]),
    ],
)
async def test_http_clients_of_one_name_are_never_taken_for_one_agent(
    route: FakeRoute, mode: str, given_ids: list[str], agents: list[int | None]
) -> None:
    sessions = StreamableHTTPSessionManager(NotebookServer(route))
    async with sessions.run():
        for given in given_ids:
            async with over_http(sessions, mode, {"X-Agent-Id": given} if given else {}) as client:
                await client.call_tool("built_in")
                await client.call_tool("built_in")
    assert route.agents == agents
