import asyncio
import json
import math
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from jupyter_webmcp.command import browser, route
from jupyter_webmcp.command.link import Link
from jupyter_webmcp.command.options import Options
from jupyter_webmcp.command.route import ServerRoute
from jupyter_webmcp.command.servers import Server
from jupyter_webmcp.protocol import Call, CallFailed, Json, Reply

from .support import Peer, call_of, listing, local_server, reply_of, soon

pytestmark = pytest.mark.anyio

FOLDER = Path("/work/project").resolve()
WITHOUT_PAGE: dict[str, Json] = {
    "open_document": {"needsPage": True},
    "execute_command": {"needsPage": True},
    "edit_cell": {"needsPage": True, "status": "pending"},
    "wait_for_result": {"needsPage": True, "status": "pending"},
}


class FakeLink(Peer):
    def __init__(self, server: Server, machine: "Machine") -> None:
        super().__init__()
        self.server = server
        self.had_page_at = -math.inf
        self.retired = False
        self._machine = machine

    async def wait_for_page(self, _seconds: float = 0) -> bool:
        if self._machine.has_page:
            self.had_page_at = time.monotonic()
        return self._machine.has_page

    async def call(self, call: Call) -> Reply:
        self._machine.calls.append(call["name"])
        result: Json = {"url": self.server.url}
        if not self._machine.has_page:
            result |= WITHOUT_PAGE.get(call["name"], {})
        return reply_of(json.dumps(result))

    def retire(self) -> None:
        self.retired = True


@dataclass
class Machine:
    """The servers that run, and what the route has done to them."""

    servers: list[Server] = field(default_factory=list)
    has_page: bool = True
    page_connects: bool = False
    links: list[FakeLink] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    started: list[Path] = field(default_factory=list)
    opened: int = 0
    looked: asyncio.Event = field(default_factory=asyncio.Event)

    def run(self, name: str, root: str | Path, **status: object) -> None:
        self.servers.append(local_server(name, Path(root).resolve(), **status))

    def stop(self, name: str) -> None:
        self.servers = [each for each in self.servers if each.url != f"http://{name}/"]
        for link in self.links:
            if link.server not in self.servers:
                link.channel.close()

    def runtime_files(self) -> list[Path | None]:
        return [server.runtime_file for server in self.servers]

    async def find_servers(self, _: str | None) -> list[Server]:
        self.looked.set()
        return list(self.servers)

    async def open_link(self, server: Server, _: object) -> FakeLink:
        # Other calls get their turn while a socket opens.
        await asyncio.sleep(0)
        self.links.append(FakeLink(server, self))
        return self.links[-1]

    async def start_server(self, root: Path) -> bool:
        self.started.append(root)
        await asyncio.sleep(0)
        self.run(f"started:{len(self.started)}", root, startedByAgent=True)
        return True

    async def open_in_browser(self, _: Server) -> bool:
        self.opened += 1
        self.has_page = self.page_connects
        return True


@pytest.fixture
def machine(monkeypatch: pytest.MonkeyPatch) -> Machine:
    machine = Machine()
    for name in ("runtime_files", "find_servers", "start_server"):
        monkeypatch.setattr(route, name, getattr(machine, name))
    monkeypatch.setattr(route, "RETURN_SECONDS", 0)
    monkeypatch.setattr(route, "RETURN_POLL_SECONDS", 0)
    monkeypatch.setattr(browser, "open_in_browser", machine.open_in_browser)
    monkeypatch.setattr(Link, "open", machine.open_link)
    return machine


@pytest.fixture
def way(machine: Machine) -> ServerRoute:
    return ServerRoute(Options(FOLDER))


async def result_of(way: ServerRoute, tool: str = "get_context") -> Json:
    result: Json = json.loads((await way.call(call_of(tool)))["text"])
    return result


async def test_calls_sent_together_share_one_link(machine: Machine, way: ServerRoute) -> None:
    machine.run("a", "/work")
    await asyncio.gather(result_of(way), result_of(way))
    assert len(machine.links) == 1


async def test_a_new_link_is_told_the_agents_name(machine: Machine, way: ServerRoute) -> None:
    machine.run("a", "/work")
    way.introduce("Claude")
    await result_of(way)
    machine.links[0].channel.close()
    await result_of(way)
    assert machine.links[1].received == [{"type": "name", "name": "Claude"}]


async def test_nothing_runs_under_another_root_until_the_agent_has_looked(
    machine: Machine, way: ServerRoute
) -> None:
    machine.run("a", "/work")
    await result_of(way)
    machine.run("b", FOLDER)
    for name in ("get_context", "write_file"):
        with pytest.raises(CallFailed, match="relative to the new root"):
            await result_of(way, name)
    assert machine.links[0].retired
    for name in ("get_context", "write_file"):
        assert await result_of(way, name) == {"url": "http://b/"}


@pytest.mark.parametrize(
    ("own", "other"),
    [("/elsewhere", "/unrelated"), (FOLDER, "/work"), ("/work", "/work")],
)
async def test_an_agent_whose_server_is_down_is_not_moved_to_one_that_ran_beside_it(
    machine: Machine, way: ServerRoute, own: str, other: str
) -> None:
    machine.run("a", own)
    await result_of(way)
    machine.run("b:1", other)
    await result_of(way)
    machine.stop("a")
    for _ in range(2):
        with pytest.raises(CallFailed) as failure:
            await result_of(way)
        assert f"`jupyter lab` in {Path(own).resolve()}." in str(failure.value)
    machine.run("a", own)
    assert await result_of(way) == {"url": "http://a/"}
    assert machine.started == []


async def test_a_call_waits_for_its_server_to_come_back(
    machine: Machine, way: ServerRoute, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(route, "RETURN_SECONDS", 60)
    machine.run("a", "/elsewhere")
    await result_of(way)
    machine.stop("a")
    machine.run("b", "/unrelated")
    machine.looked.clear()
    waiting = asyncio.create_task(result_of(way))
    await soon(machine.looked.wait())
    machine.run("a", "/elsewhere")
    assert await soon(waiting) == {"url": "http://a/"}


async def test_a_server_that_comes_back_at_another_address_is_named(
    machine: Machine, way: ServerRoute
) -> None:
    machine.run("a", "/work")
    await result_of(way)
    machine.stop("a")
    machine.run("b", "/work")
    note = (await result_of(way))["serverNote"]
    assert "http://a/ has stopped" in note and "now go to http://b/" in note


async def test_a_new_server_for_the_folder_is_offered_in_place_of_one_that_has_stopped(
    machine: Machine, way: ServerRoute
) -> None:
    machine.run("a", FOLDER)
    await result_of(way)
    machine.stop("a")
    machine.run("b", "/work")
    with pytest.raises(CallFailed, match="relative to the new root"):
        await result_of(way)
    assert await result_of(way) == {"url": "http://b/"}


async def test_the_first_call_starts_one_server_and_says_so_once(
    machine: Machine, way: ServerRoute
) -> None:
    assert await way.tools() == [listing("built_in")]
    assert machine.started == []
    results = await asyncio.gather(result_of(way), result_of(way))
    assert machine.started == [FOLDER]
    [note] = [result["serverNote"] for result in results if "serverNote" in result]
    assert f"started at http://started:1/ (root {FOLDER})" in note


async def test_a_call_that_fails_also_says_that_a_server_was_started(
    machine: Machine, way: ServerRoute
) -> None:
    machine.has_page = False
    with pytest.raises(CallFailed, match=r"No Jupyter page.*was started at"):
        await result_of(way)


async def test_no_server_is_started_when_that_is_turned_off(machine: Machine) -> None:
    with pytest.raises(CallFailed, match="No Jupyter server is running"):
        await result_of(ServerRoute(Options(FOLDER, starts_server=False)))
    assert machine.started == []


async def test_a_started_server_is_started_again_on_its_own_root(
    machine: Machine, way: ServerRoute
) -> None:
    machine.run("a", "/work", startedByAgent=True)
    await result_of(way)
    machine.stop("a")
    assert "http://a/ has stopped" in (await result_of(way))["serverNote"]
    assert machine.started == [Path("/work").resolve()]


async def test_a_server_started_for_another_agent_moves_nobody(
    machine: Machine, way: ServerRoute
) -> None:
    machine.run("a", "/elsewhere")
    await result_of(way)
    machine.run("b", FOLDER, startedByAgent=True)
    assert await result_of(way) == {"url": "http://a/"}


async def test_a_second_server_on_the_root_is_named_once_and_can_take_over(
    machine: Machine, way: ServerRoute
) -> None:
    await result_of(way)
    machine.run("users:2", FOLDER)
    note = (await result_of(way))["serverNote"]
    assert "uses http://started:1/, and not http://users:2/" in note
    assert "`jupyter server stop 1`" in note
    assert await result_of(way) == {"url": "http://started:1/"}
    machine.stop("started:1")
    assert "now go to http://users:2/" in (await result_of(way))["serverNote"]


@pytest.mark.parametrize(("opens_browser", "opened"), [(True, 1), (False, 0)])
async def test_without_a_keeper_a_page_that_never_connects_is_opened_once_at_most(
    machine: Machine, opens_browser: bool, opened: int
) -> None:
    machine.run("a", "/work", engine="page")
    machine.has_page = False
    way = ServerRoute(Options(FOLDER, opens_browser=opens_browser))
    for _ in range(2):
        with pytest.raises(CallFailed, match="Ask the user to open http://a/"):
            await result_of(way)
    assert machine.opened == opened


@pytest.mark.parametrize(
    ("tool", "opens_browser", "opened", "sent", "needs_page"),
    [
        ("read_file", True, 0, 1, False),
        ("open_document", True, 1, 2, False),
        ("open_document", False, 0, 1, True),
        ("edit_cell", True, 1, 1, True),
        ("wait_for_result", True, 0, 1, True),
        ("execute_command", True, 0, 1, True),
    ],
)
async def test_with_a_keeper_only_open_document_and_a_proposal_open_a_page(
    machine: Machine, tool: str, opens_browser: bool, opened: int, sent: int, needs_page: bool
) -> None:
    machine.run("a", "/work", engine="keeper")
    machine.has_page, machine.page_connects = False, True
    result = await result_of(ServerRoute(Options(FOLDER, opens_browser=opens_browser)), tool)
    assert (machine.opened, machine.calls) == (opened, [tool] * sent)
    assert result.get("needsPage", False) == needs_page


async def test_a_page_that_the_user_has_closed_is_opened_again(
    machine: Machine, way: ServerRoute
) -> None:
    machine.run("a", "/work", engine="keeper")
    machine.page_connects = True
    for _ in range(2):
        machine.has_page = False
        assert "needsPage" not in await result_of(way, "open_document")
    assert machine.opened == 2
