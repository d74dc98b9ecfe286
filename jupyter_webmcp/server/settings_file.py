"""Finds this extension's settings where a page would. The engine alone knows what they mean."""

from functools import cached_property
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.httputil import HTTPHeaders, HTTPServerRequest

from ..protocol import Json
from .overrides import PLUGIN_ID, read_overrides

USER_FILE = "jupyter-webmcp/plugin.jupyterlab-settings"


class SettingsFile:
    def __init__(self, server: ServerApp, overrides_error: str) -> None:
        self._server = server
        self._overrides_error = overrides_error

    def read(self) -> Json:
        """The user's text as it is now, and the overrides as a page would get them."""
        if self._served is None:
            return {"error": "the server has neither JupyterLab nor Notebook, which keep them"}
        raw = ""
        try:
            raw = Path(self._served["settings_dir"], USER_FILE).read_text("utf-8")
        except FileNotFoundError:
            pass
        except (OSError, ValueError) as error:
            return {"error": str(error)}
        overrides, unparsed = self._served.get("overrides"), ""
        if not overrides:
            # A server that started with none looks again for each page.
            overrides, unparsed = read_overrides(self._served["app_settings_dir"])
        return {
            "raw": raw or "{}",
            "overrides": overrides.get(PLUGIN_ID, {}),
            "overridesError": self._overrides_error or unparsed,
        }

    def are_default(self) -> bool:
        return self.read() == {"raw": "{}", "overrides": {}, "overridesError": ""}

    @cached_property
    def _served(self) -> Json | None:
        """What the handler of a page's request was given. Two frontends can share its URL."""
        server = self._server
        for app in (
            app for apps in server.extension_manager.extension_apps.values() for app in apps
        ):
            if url := getattr(app, "settings_url", ""):
                uri = url_path_join(server.base_url, url, PLUGIN_ID)
                request = HTTPServerRequest("GET", uri, headers=HTTPHeaders(Host="localhost"))
                given: Json = server.web_app.find_handler(request).handler_kwargs
                if "settings_dir" in given:
                    return given
        return None
