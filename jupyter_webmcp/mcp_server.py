"""The MCP server that both transports run. It knows no tool: it passes calls on."""

import asyncio
import hashlib
import itertools
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any, Protocol

from mcp import types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from .protocol import Call, CallFailed, Json, Reply
from .tool_list import ToolList

Context = ServerRequestContext[Any, Any]

PROGRESS_SECONDS = 2
MAX_NAME_LENGTH = 40
# What an HTTP client can be told apart by: its session, or else a name in its configuration.
AGENT_HEADERS = ("mcp-session-id", "x-agent-id")
# Some clients load tools only on demand, and decide by this text.
INSTRUCTIONS = (
    "Reads, edits and runs notebooks in the user's Jupyter. Prefer these tools to "
    "editing .ipynb files on disk. Paths are relative to Jupyter's root."
)


class Route(Protocol):
    """A way to the user's pages."""

    @property
    def tool_list(self) -> ToolList: ...

    def introduce(self, agent: str) -> None:
        """Called with the client's name at each of its messages."""

    async def tools(self) -> list[Json]: ...

    async def call(self, call: Call) -> Reply: ...


class NotebookServer(Server[None]):
    def __init__(self, route: Route) -> None:
        self._route = route
        self._salt = secrets.token_hex(16)
        self._bus = InMemorySubscriptionBus()
        super().__init__(
            "jupyter-webmcp",
            version=version("jupyter_webmcp"),
            instructions=INSTRUCTIONS,
            lifespan=lambda _: self._publishing_changes(),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        self.middleware.append(self._introduce)
        self.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._notify_of_changes
        )

    def create_initialization_options(self, *_: object, **__: object) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    async def _introduce(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method != "initialize":
            self._route.introduce(_agent_of(ctx))
        return await call_next(ctx)

    async def _list_tools(self, _: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_mcp_tool(tool) for tool in await self._route.tools()])

    async def _call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        call = Call(
            name=params.name,
            args=params.arguments or {},
            agent=_agent_of(ctx),
            agentId=self._agent_id(ctx),
            waited=0,
        )
        progress = asyncio.create_task(_report_progress(ctx))
        try:
            reply = await self._route.call(call)
        except CallFailed as failure:
            reply = failure.reply()
        finally:
            progress.cancel()
        images = [
            types.ImageContent(mime_type=image["mimeType"], data=image["data"])
            for image in reply["images"]
        ]
        return types.CallToolResult(
            content=[types.TextContent(text=reply["text"]), *images], is_error=reply["isError"]
        )

    def _agent_id(self, ctx: Context) -> str | None:
        """Over stdio there is one client. A session's id is a credential, so it is hashed."""
        client: str | None = "stdio"
        if ctx.request is not None:
            client = next(filter(None, map(ctx.request.headers.get, AGENT_HEADERS)), None)
        return client and hashlib.sha256((self._salt + client).encode()).hexdigest()[:24]

    async def _notify_of_changes(self, ctx: Context, _: object) -> None:
        """For clients that shake hands. It runs until their connection ends."""
        async for _ in self._route.tool_list.changes():
            await ctx.session.send_tool_list_changed()

    @asynccontextmanager
    async def _publishing_changes(self) -> AsyncIterator[None]:
        """For clients that subscribe, as they do from protocol 2026-07-28."""

        async def publish() -> None:
            async for _ in self._route.tool_list.changes():
                await self._bus.publish(ToolsListChanged())

        publishing = asyncio.create_task(publish())
        try:
            yield
        finally:
            publishing.cancel()


def _agent_of(ctx: Context) -> str:
    params = ctx.session.client_params
    name = params and (params.client_info.title or params.client_info.name)
    return (name or "").strip()[:MAX_NAME_LENGTH] or "Agent"


def _mcp_tool(listing: Json) -> types.Tool:
    hints = listing["annotations"]
    return types.Tool(
        name=listing["name"],
        title=listing["title"],
        description=listing["description"],
        input_schema=listing["inputSchema"],
        annotations=types.ToolAnnotations(
            read_only_hint=hints["readOnlyHint"],
            destructive_hint=hints["consequentialHint"],
            open_world_hint=hints["untrustedContentHint"],
        ),
    )


async def _report_progress(ctx: Context) -> None:
    """Also keeps alive the clients that restart their timeout on progress."""
    for seconds in itertools.count(PROGRESS_SECONDS, PROGRESS_SECONDS):
        await asyncio.sleep(PROGRESS_SECONDS)
        await ctx.session.report_progress(seconds, message=f"Working for {seconds} s")
