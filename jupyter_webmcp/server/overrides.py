"""What an admin has set in the frontends' settings folders."""

from jupyter_server.serverapp import ServerApp

from ..protocol import Json

PLUGIN_ID = "jupyter-webmcp:plugin"


def read_overrides(folder: str) -> tuple[Json, str]:
    """With the reason if overrides.json could not be parsed."""
    # Only a frontend has such a folder, and each one brings this package.
    from jupyterlab_server.settings_utils import _get_overrides

    overrides, error = _get_overrides(folder)
    return overrides, str(error or "")


def overrides_error(server: ServerApp) -> str:
    """Jupyter only logs it, and a page would take the missing floor for no floor."""
    return next(filter(None, (read_overrides(folder)[1] for folder in _folders(server))), "")


def is_disabled(server: ServerApp) -> bool:
    """Whether `jupyter labextension disable` has turned the extension off."""
    for folder in _folders(server):
        from jupyterlab_server.config import get_page_config

        if {"jupyter-webmcp", PLUGIN_ID} & set(get_page_config([], folder)["disabledExtensions"]):
            return True
    return False


def _folders(server: ServerApp) -> set[str]:
    apps = [app for apps in server.extension_manager.extension_apps.values() for app in apps]
    return {getattr(app, "app_settings_dir", "") for app in apps} - {""}
