"""Builds the server extension's parts and joins them."""

import asyncio
import importlib
import os
import time
from collections import defaultdict
from datetime import datetime, timezone
from importlib.util import find_spec
from typing import TYPE_CHECKING

from jupyter_server.extension.application import ExtensionApp
from traitlets import Bool

from .asgi import AsgiApp
from .handlers import AgentHandler, McpHandler, PageHandler, StatusHandler
from .nodelay import send_kernel_messages_at_once
from .overrides import overrides_error
from .switchboard import Switchboard
from .tokens import fingerprint, hub_tokens

if TYPE_CHECKING:
    from .http_agents import HttpAgents


class WebMCPApp(ExtensionApp):
    name = "jupyter_webmcp"

    started_by_agent = Bool(False, config=True, help="Set by `jupyter webmcp` on its own server.")

    def initialize_settings(self) -> None:
        assert self.serverapp is not None
        started_at = time.monotonic()
        self.root = os.path.abspath(self.serverapp.root_dir)
        tokens = [self.serverapp.identity_provider.token, *hub_tokens()]
        self.switchboards: dict[str | None, Switchboard] = defaultdict(
            lambda: Switchboard(started_at, tokens)
        )
        self._http_agents: dict[Switchboard, HttpAgents] = {}
        page_config = self.settings.setdefault("page_config_data", {})
        # Without this a page does not look for the server part at all.
        page_config["webmcpConnector"] = True
        page_config["webmcpOverridesError"] = overrides_error(self.serverapp)
        page_config["webmcpTokens"] = [fingerprint(token) for token in hub_tokens()]
        # Without jupytext, a page need not look for the notebook that a text file is paired with.
        page_config["webmcpJupytext"] = find_spec("jupytext") is not None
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
        in_use = any(board.agents or board.pages for board in self.switchboards.values())
        if in_use and self.started_by_agent:
            # The idle time counts from when the last one left, and not from its last call.
            self.settings["webmcp_last_activity"] = datetime.now(timezone.utc)
            return True
        return False

    async def stop_extension(self) -> None:
        await asyncio.gather(*(agents.stop() for agents in self._http_agents.values()))
