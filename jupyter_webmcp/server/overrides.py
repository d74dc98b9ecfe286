"""Notices an overrides.json that Jupyter could not parse, and so left out."""

from jupyter_server.serverapp import ServerApp


def overrides_error(server: ServerApp) -> str:
    """Jupyter only logs it, and a page would take the missing floor for no floor."""
    apps = [app for apps in server.extension_manager.extension_apps.values() for app in apps]
    for folder in {getattr(app, "app_settings_dir", "") for app in apps} - {""}:
        # Only a frontend has such a folder, and each one brings this package.
        from jupyterlab_server.settings_utils import _get_overrides

        if error := _get_overrides(folder)[1]:
            return str(error)
    return ""
