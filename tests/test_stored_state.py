import logging
from pathlib import Path

from jupyter_webmcp.server.stored_state import StoredState, state_folder

LOG = logging.getLogger()


def test_servers_on_one_root_share_pause(tmp_path: Path) -> None:
    first, second = (StoredState(tmp_path / "new", LOG) for _ in range(2))
    seen = [second.paused]
    for paused in (True, False):
        first.paused = paused
        seen.append(second.paused)
    assert seen == [False, True, False]


def test_memory_outlasts_the_server(tmp_path: Path) -> None:
    state = StoredState(tmp_path, LOG)
    state.memory["ids"] = [1]
    state.save_memory()
    assert StoredState(tmp_path, LOG).memory == {"ids": [1]}


def test_a_pause_that_cannot_be_stored_still_holds(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    state = StoredState(tmp_path / "file", LOG)
    state.paused = True
    assert state.paused


def test_a_pause_that_cannot_be_read_counts_until_it_is_lifted(tmp_path: Path) -> None:
    state = StoredState(tmp_path / ("too long" * 100), LOG)
    before = state.paused
    state.paused = False
    assert (before, state.paused) == (True, False)


def test_each_user_of_each_root_has_a_folder() -> None:
    assert len({state_folder(root, user) for root in "ab" for user in (None, "None", "b")}) == 6
