import logging
from pathlib import Path

import pytest

from jupyter_webmcp import tool_list
from jupyter_webmcp.server.stored_state import StoredState

from .support import listing


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def state(tmp_path: Path) -> StoredState:
    return StoredState(tmp_path / "state", logging.getLogger())


@pytest.fixture(autouse=True)
def default_tools(monkeypatch: pytest.MonkeyPatch) -> None:
    """Stands in for the manifest, so that the tests need no build."""
    monkeypatch.setattr(tool_list, "default_tools", lambda: [listing("built_in")])
