import logging
from pathlib import Path

import pytest

from jupyter_webmcp.server.stored_state import StoredState, state_file

LOG = logging.getLogger()


def test_pause_and_memory_outlast_the_server(tmp_path: Path) -> None:
    file = tmp_path / "new" / "state"
    state = StoredState(file, LOG)
    assert not state.paused
    state.paused, state.memory = True, {"ids": [1]}
    state.save()
    again = StoredState(file, LOG)
    assert (again.paused, again.memory) == (True, {"ids": [1]})


@pytest.mark.parametrize("text", ["", "[]", "{}"])
def test_a_damaged_file_counts_as_paused(tmp_path: Path, text: str) -> None:
    (tmp_path / "state").write_text(text)
    assert StoredState(tmp_path / "state", LOG).paused


def test_each_user_of_each_root_has_a_file() -> None:
    assert len({state_file(root, user) for root in "ab" for user in (None, "None", "b")}) == 6
