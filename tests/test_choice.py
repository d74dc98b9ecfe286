from dataclasses import replace
from pathlib import Path

import pytest

from jupyter_webmcp.command.choice import NoServer, ServerChoice
from jupyter_webmcp.command.servers import Server
from jupyter_webmcp.protocol import CallFailed

from .support import local_server


def choose(servers: list[Server], folder: Path) -> Server:
    return ServerChoice(folder).choose(servers)


def test_the_deepest_root_that_holds_the_folder_is_chosen(tmp_path: Path) -> None:
    servers = [local_server(name, tmp_path / name) for name in ("a", "a/b", "a/bc/d/e")]
    assert choose(servers, tmp_path / "a/b/c") is servers[1]
    assert choose(servers, tmp_path / "a/bc") is servers[0]


def test_outside_every_root_only_a_lone_server_is_chosen(tmp_path: Path) -> None:
    servers = [local_server(name, tmp_path / name) for name in "ab"]
    assert choose(servers[:1], tmp_path) is servers[0]
    with pytest.raises(CallFailed, match=r"Several.*http://a/.*http://b/") as failure:
        choose(servers, tmp_path)
    assert "secret" not in f"{failure.value}{servers}"
    with pytest.raises(NoServer):
        choose([], tmp_path)


def test_an_unusable_server_is_not_passed_over(tmp_path: Path) -> None:
    broken = replace(local_server("b", tmp_path / "b"), problem="is broken.")
    with pytest.raises(CallFailed, match="is broken"):
        choose([local_server("a", tmp_path), broken], tmp_path / "b")


def test_a_server_started_for_one_folder_is_not_used_from_another(tmp_path: Path) -> None:
    started = local_server("a", tmp_path / "a", startedByAgent=True)
    assert choose([started], tmp_path / "a/sub") is started
    with pytest.raises(NoServer) as absence:
        choose([started], tmp_path / "b")
    assert absence.value.root == tmp_path / "b"


def test_a_new_agent_prefers_the_users_server_to_a_started_one(tmp_path: Path) -> None:
    started, users = local_server("a", tmp_path, startedByAgent=True), local_server("b", tmp_path)
    choice = ServerChoice(tmp_path)
    assert choice.choose([started, users]) is users
    assert choice.twins == [started]
