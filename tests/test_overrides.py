import json
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import pytest
from jupyter_server.serverapp import ServerApp

from jupyter_webmcp.server.overrides import is_disabled, overrides_error


def server_with(folder: Path) -> ServerApp:
    apps = {"other": [object()], "lab": [SimpleNamespace(app_settings_dir=str(folder))]}
    return cast(ServerApp, SimpleNamespace(extension_manager=SimpleNamespace(extension_apps=apps)))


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
    assert bool(overrides_error(server_with(tmp_path))) == is_fault


@pytest.mark.parametrize(
    ("disabled", "is_off"),
    [
        ({"jupyter-webmcp": True}, True),
        ({"jupyter-webmcp:plugin": True}, True),
        ({"jupyter-webmcp": False, "other": True}, False),
    ],
)
def test_a_disabled_extension_is_noticed(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, disabled: dict[str, bool], is_off: bool
) -> None:
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    (tmp_path / "labconfig").mkdir()
    (tmp_path / "labconfig/page_config.json").write_text(
        json.dumps({"disabledExtensions": disabled})
    )
    assert is_disabled(server_with(tmp_path)) == is_off
