from pathlib import Path
from types import SimpleNamespace
from typing import cast

import pytest
from jupyter_server.serverapp import ServerApp

from jupyter_webmcp.server.overrides import overrides_error


@pytest.mark.parametrize(
    ("name", "text", "is_fault"),
    [
        ("overrides.json", '{"a:b": {}}', False),
        ("overrides.json", '{"a:b": {},}', True),
        ("overrides.d/more.json", "{", True),
        ("other.json", "{", False),
    ],
)
def test_overrides_that_jupyter_leaves_out_are_reported(
    tmp_path: Path, name: str, text: str, is_fault: bool
) -> None:
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    apps = {"other": [object()], "lab": [SimpleNamespace(app_settings_dir=str(tmp_path))]}
    server = SimpleNamespace(extension_manager=SimpleNamespace(extension_apps=apps))
    assert bool(overrides_error(cast(ServerApp, server))) == is_fault
