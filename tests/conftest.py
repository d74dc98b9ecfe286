import pytest

from jupyter_webmcp import tool_list

from .support import listing


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(autouse=True)
def default_tools(monkeypatch: pytest.MonkeyPatch) -> None:
    """Stands in for the manifest, so that the tests need no build."""
    monkeypatch.setattr(tool_list, "default_tools", lambda: [listing("built_in")])
