"""Builds the server extension's parts and joins them."""

import asyncio
import importlib
import os
import time
from datetime import datetime, timezone
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from jupyter_server.extension.application import ExtensionApp
from traitlets import Bool

from .asgi import AsgiApp
from .handlers import AgentHandler, McpHandler, PageHandler, StatusHandler
from .keeper import KeeperSetup
from .keeper_process import find_runtime, keeper_command
from .nodelay import send_kernel_messages_at_once
from .overrides import is_disabled, overrides_error
from .settings_file import SettingsFile
from .stored_state import StoredState, state_folder
from .switchboard import Switchboard
from .tokens import fingerprint, hub_tokens

if TYPE_CHECKING:
    from .http_agents import HttpAgents


class WebMCPApp(ExtensionApp):
    name = "jupyter_webmcp"

    started_by_agent = Bool(False, config=True, help="Set by `jupyter webmcp` on its own server.")
    keeper = Bool(
        True,
        config=True,
        help="Run agents' calls in a background process, so that they need no open page.",
    )

    def initialize_settings(self) -> None:
        assert self.serverapp is not None
        self._started_at = time.monotonic()
        self.root = os.path.abspath(self.serverapp.root_dir)
        self._tokens = [self.serverapp.identity_provider.token, *hub_tokens()]
        self._switchboards: dict[str | None, Switchboard] = {}
        self._http_agents: dict[Switchboard, HttpAgents] = {}
        page_config = self.settings.setdefault("page_config_data", {})
        # Without this a page does not look for the server part at all.
        page_config["webmcpConnector"] = True
        page_config["webmcpOverridesError"] = overrides_error(self.serverapp)
        page_config["webmcpTokens"] = [fingerprint(token) for token in hub_tokens()]
        # Without jupytext, a page need not look for the notebook that a text file is paired with.
        page_config["webmcpJupytext"] = find_spec("jupytext") is not None
        runtime = self._keeper_runtime()
        page_config["webmcpKeeper"] = runtime is not None
        self._keeper_setup = None
        if runtime:
            self._keeper_setup = KeeperSetup(
                app=self.serverapp.web_app,
                command=partial(keeper_command, runtime),
                has_jupytext=page_config["webmcpJupytext"],
                log=self.serverapp.log,
                settings=SettingsFile(self.serverapp, page_config["webmcpOverridesError"]),
                tokens=self._tokens,
            )
        send_kernel_messages_at_once(self.settings)

    def initialize_handlers(self) -> None:
        handlers = {
            "agent": AgentHandler,
            "mcp": McpHandler,
            "page": PageHandler,
            "status": StatusHandler,
        }
        self.handlers = [
            (f"/webmcp/{path}", handler, {"extension": self}) for path, handler in handlers.items()
        ]

    def switchboard_of(self, owner: str | None) -> Switchboard:
        assert self.serverapp is not None
        if owner not in self._switchboards:
            state = StoredState(state_folder(self.root, owner), self.serverapp.log)
            self._switchboards[owner] = Switchboard(
                self._started_at, self._tokens, state, self._keeper_setup
            )
        return self._switchboards[owner]

    async def http_agents(self, switchboard: Switchboard) -> AsgiApp:
        if switchboard not in self._http_agents:
            # The SDK takes half a second to import, and most servers never need it.
            module = await asyncio.to_thread(importlib.import_module, ".http_agents", __package__)
            if switchboard not in self._http_agents:
                self._http_agents[switchboard] = module.HttpAgents(switchboard)
        agents = self._http_agents[switchboard]
        await agents.started.wait()
        return agents.handle_request

    def current_activity(self) -> bool:
        """Jupyter asks each minute, where it is set to stop when idle."""
        in_use = any(board.agents or board.pages for board in self._switchboards.values())
        if in_use and self.started_by_agent:
            # The idle time counts from when the last one left, and not from its last call.
            self.settings["webmcp_last_activity"] = datetime.now(timezone.utc)
            return True
        return False

    async def stop_extension(self) -> None:
        await asyncio.gather(
            *(board.stop() for board in self._switchboards.values()),
            *(agents.stop() for agents in self._http_agents.values()),
        )

    def _keeper_runtime(self) -> str | None:
        """None where the engine is to run in a page."""
        assert self.serverapp is not None
        if not self.keeper or is_disabled(self.serverapp):
            return None
        rooms = self.serverapp.extension_manager.extensions.get("jupyter_server_ydoc")
        # Only a page can join a collaboration room, and a file written behind its room is lost.
        return None if rooms and rooms.enabled else find_runtime()
