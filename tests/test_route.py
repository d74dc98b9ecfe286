import asyncio
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from jupyter_webmcp.command import route
from jupyter_webmcp.command.link import Link
from jupyter_webmcp.command.route import ServerRoute
from jupyter_webmcp.command.servers import Server
from jupyter_webmcp.protocol import Call, CallFailed, Reply

from .support import Peer, call_of, listing, reply_of

pytestmark = pytest.mark.anyio

FOLDER = Path("/work/project")


class FakeLink(Peer):
    def __init__(self, server: Server, has_page: bool) -> None:
        super().__init__()
        self.server = server
        self.has_page = has_page
        self.retired = False

    async def wait_for_page(self, _seconds: float = 0) -> bool:
        return self.has_page

    async def call(self, _: Call) -> Reply:
        return reply_of(self.server.root)

    def retire(self) -> None:
        self.retired = True


@dataclass
class Machine:
    """The roots of the servers that run, and what the route has done to them."""

    roots: list[str] = field(default_factory=lambda: ["/work"])
    has_page: bool = True
    links: list[FakeLink] = field(default_factory=list)
    opened: int = 0

    async def find_servers(self, _: str | None) -> list[Server]:
        return [Server("http://a/", "", root, Path(root)) for root in self.roots]

    async def open_link(self, server: Server, _: object) -> FakeLink:
        # Other calls get their turn while a socket opens.
        await asyncio.sleep(0)
        self.links.append(FakeLink(server, self.has_page))
        return self.links[-1]

    async def open_in_browser(self, _: Server) -> bool:
        self.opened += 1
        return True


@pytest.fixture
def machine(monkeypatch: pytest.MonkeyPatch) -> Machine:
    machine = Machine()
    monkeypatch.setattr(route, "runtime_files", lambda: list(machine.roots))
    monkeypatch.setattr(route, "find_servers", machine.find_servers)
    monkeypatch.setattr(route, "open_in_browser", machine.open_in_browser)
    monkeypatch.setattr(Link, "open", machine.open_link)
    return machine


@pytest.fixture
def way(machine: Machine) -> ServerRoute:
    return ServerRoute(None, FOLDER, opens_browser=True)


async def test_calls_sent_together_share_one_link(machine: Machine, way: ServerRoute) -> None:
    await asyncio.gather(way.call(call_of()), way.call(call_of()))
    assert len(machine.links) == 1


async def test_tools_are_listed_before_a_server_starts(machine: Machine, way: ServerRoute) -> None:
    machine.roots = []
    assert await way.tools() == [listing("built_in")]
    with pytest.raises(CallFailed, match="No Jupyter server"):
        await way.call(call_of())
    machine.roots = ["/work"]
    assert (await way.call(call_of()))["text"] == "/work"


async def test_a_new_link_is_told_the_agents_name(machine: Machine, way: ServerRoute) -> None:
    way.introduce("Claude")
    await way.call(call_of())
    machine.links[0].channel.close()
    await way.call(call_of())
    assert machine.links[1].received == [{"type": "name", "name": "Claude"}]


async def test_a_link_does_not_give_way_to_a_tie(machine: Machine, way: ServerRoute) -> None:
    await way.call(call_of())
    machine.roots.append("/work")
    await way.call(call_of())
    assert [link.retired for link in machine.links] == [False]


async def test_nothing_runs_under_another_root_until_the_agent_has_looked(
    machine: Machine, way: ServerRoute
) -> None:
    await way.call(call_of())
    machine.roots.append(str(FOLDER))
    for name in ("get_context", "write_file"):
        with pytest.raises(CallFailed, match="relative to the new root"):
            await way.call(call_of(name))
    assert machine.links[0].retired
    for name in ("get_context", "write_file"):
        assert (await way.call(call_of(name)))["text"] == str(FOLDER)


@pytest.mark.parametrize(("opens_browser", "opened"), [(True, 1), (False, 0)])
async def test_a_page_that_never_connects_is_opened_once_at_most(
    machine: Machine, opens_browser: bool, opened: int
) -> None:
    machine.has_page = False
    way = ServerRoute(None, FOLDER, opens_browser=opens_browser)
    for _ in range(2):
        with pytest.raises(CallFailed, match="Ask the user to open http://a/"):
            await way.call(call_of())
    assert machine.opened == opened
