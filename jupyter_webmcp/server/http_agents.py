"""The agents of one user that speak streamable HTTP."""

import asyncio

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from sse_starlette.sse import AppStatus

from ..mcp_server import NotebookServer
from ..protocol import MAX_MESSAGE_BYTES, Call, Json, Reply
from .asgi import AsgiApp, Message, Receive, Send, with_fallback
from .switchboard import Switchboard

# HTTP has no connection whose end says that an agent has gone.
PRESENCE_SECONDS = 15 * 60
STREAM_POLL_SECONDS = 0.6


class HttpAgents:
    """Each user has an MCP server of their own, so a session id is useless to anyone else."""

    def __init__(self, switchboard: Switchboard) -> None:
        self.tool_list = switchboard.tool_list
        self._switchboard = switchboard
        self._departures: dict[str, asyncio.TimerHandle] = {}
        self._sessions, self._sessionless = (
            StreamableHTTPSessionManager(
                NotebookServer(self), stateless=stateless, max_request_body_size=MAX_MESSAGE_BYTES
            )
            for stateless in (False, True)
        )
        self.started = asyncio.Event()
        self._running = asyncio.create_task(self._run())

    async def handle_request(self, scope: Message, receive: Receive, send: Send) -> None:
        """Few clients open a new session when theirs is unknown, as it is after a restart."""
        has_session = any(name == b"mcp-session-id" for name, _ in scope["headers"])
        app: AsgiApp = self._sessions.handle_request
        if has_session:
            app = with_fallback(app, self._sessionless.handle_request)
        await app(scope, receive, send)

    def introduce(self, agent: str) -> None:
        if departure := self._departures.get(agent):
            departure.cancel()
        loop = asyncio.get_running_loop()
        self._departures[agent] = loop.call_later(PRESENCE_SECONDS, self._depart, agent)
        self._switchboard.name_agent(agent, agent)

    async def tools(self) -> list[Json]:
        await self._switchboard.refresh_tools()
        return self.tool_list.tools

    async def call(self, call: Call) -> Reply:
        return await self._switchboard.call(call)

    async def stop(self) -> None:
        # The SDK's event streams poll this flag, and complain at exit if they never saw it.
        AppStatus.should_exit = True
        await asyncio.sleep(STREAM_POLL_SECONDS)
        self._running.cancel()
        await asyncio.wait([self._running])

    def _depart(self, agent: str) -> None:
        del self._departures[agent]
        self._switchboard.remove_agent(agent)

    async def _run(self) -> None:
        async with self._sessions.run(), self._sessionless.run():
            self.started.set()
            await asyncio.Future()
