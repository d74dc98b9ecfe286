import asyncio
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from jupyter_client.kernelspec import KernelSpecManager

from jupyter_webmcp.command import launch, starter
from jupyter_webmcp.command.check import check
from jupyter_webmcp.command.options import Options
from jupyter_webmcp.command.servers import Server
from jupyter_webmcp.protocol import CallFailed
from jupyter_webmcp.server.app import WebMCPApp

from .support import local_server

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def folder(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> Path:
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "users/me")
    monkeypatch.setattr(starter, "find_spec", lambda _: True)
    return tmp_path / "users/me/project"


async def test_no_server_is_started_for_the_home_folder_or_above(folder: Path) -> None:
    for unfit in (folder.parent, folder.parent.parent, Path(folder.anchor)):
        with pytest.raises(CallFailed, match="none is started"):
            await starter.start_server(unfit)


@pytest.mark.parametrize(
    ("installed", "kernels", "missing"),
    [
        ([], {}, "jupyterlab ipykernel"),
        ([], {"ir": "kernels/ir"}, "jupyterlab"),
        (["jupyterlab"], {}, "ipykernel"),
    ],
)
async def test_it_says_what_to_install(
    monkeypatch: pytest.MonkeyPatch,
    folder: Path,
    installed: list[str],
    kernels: dict[str, str],
    missing: str,
) -> None:
    monkeypatch.setattr(starter, "find_spec", installed.__contains__)
    monkeypatch.setattr(KernelSpecManager, "find_kernel_specs", lambda _: kernels)
    with pytest.raises(CallFailed) as failure:
        await starter.start_server(folder)
    assert f'`"{sys.executable}" -m pip install {missing}`' in str(failure.value)


async def test_of_two_that_start_a_server_at_once_one_does(
    monkeypatch: pytest.MonkeyPatch, folder: Path
) -> None:
    spawned: list[Path] = []
    running: list[Server] = []

    def spawn(root: Path, _: Path) -> object:
        spawned.append(root)
        # Long enough for the other to look, if it did not wait for the lock.
        asyncio.get_running_loop().call_later(0.2, running.append, local_server("a", root))
        return SimpleNamespace(poll=lambda: None)

    async def find_servers(_: None) -> list[Server]:
        return running

    monkeypatch.setattr(starter, "_spawn", spawn)
    monkeypatch.setattr(starter, "find_servers", find_servers)
    outcomes = await asyncio.gather(starter.start_server(folder), starter.start_server(folder))
    assert (sorted(outcomes), spawned) == ([False, True], [folder])


async def test_a_server_that_ends_at_once_is_reported_with_its_log(
    monkeypatch: pytest.MonkeyPatch, folder: Path
) -> None:
    monkeypatch.setattr(starter, "__package__", "no_such_package")
    with pytest.raises(CallFailed, match=r"(?s)ended at once.*\.log ends:.*no_such_package"):
        await starter.start_server(folder)


async def test_a_check_says_whether_a_server_would_be_started_and_starts_none(
    folder: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert await check(Options(folder))
    assert "which the first call starts" in capsys.readouterr().out
    assert not await check(Options(folder.parent))
    assert not await check(Options(folder, starts_server=False))
    assert not (tmp_path / "runtime").exists()


@pytest.mark.parametrize(
    ("started", "agents", "pages", "is_active"),
    [(True, 1, 0, True), (True, 0, 1, True), (True, 0, 0, False), (False, 1, 1, False)],
)
def test_an_agent_or_a_page_keeps_a_started_server_from_stopping(
    started: bool, agents: int, pages: int, is_active: bool
) -> None:
    assert "--ServerApp.shutdown_no_activity_timeout=3600" in launch.arguments("root")
    app = WebMCPApp(started_by_agent=started)
    board = SimpleNamespace(agents=["Agent"] * agents, pages=["page"] * pages)
    vars(app)["_switchboards"] = {None: board}
    assert app.current_activity() == is_active
    assert ("webmcp_last_activity" in app.settings) == is_active
