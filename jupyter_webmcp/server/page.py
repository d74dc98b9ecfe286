"""The server's end of one Jupyter page."""

import asyncio
import itertools
import math
import time
from contextlib import suppress

import anyio

from ..protocol import MAY_HAVE_RUN, Call, CallFailed, Channel, Disconnected, Json, Reply

HEARTBEAT_SECONDS = 5
SILENCE_SECONDS = 30
# The page answers within its longest wait, which is 600 s.
CALL_SECONDS = 660

_connections = itertools.count(1)


class Page:
    def __init__(self, channel: Channel, hello: Json) -> None:
        self.channel = channel
        self.tab = str(hello["tab"])
        self.app = str(hello["app"])
        idle = hello["idleSeconds"]
        self.touched_at: float = -math.inf if idle is None else time.monotonic() - idle
        self.tools: list[Json] | None = None
        # A tab that connects again must get nothing that was meant for its former socket.
        self.connection = next(_connections)
        # What it has open. None if it runs an engine of its own, and so is no keeper's window.
        self.documents: list[Json] | None = hello.get("documents")
        # Its copy of what agents did with a keeper that has ended.
        self.history: list[Json] = []
        # It has left a ping unanswered, and said nothing since.
        self.is_silent = False

    async def answers(self, seconds: float) -> bool:
        """Whether its script is running. A frozen tab's socket stays open all the same."""
        with anyio.move_on_after(seconds), suppress(Disconnected):
            await self.channel.request("ping")
            return True
        return False

    async def call(self, call: Call) -> Reply:
        cause = "stopped responding"
        with anyio.move_on_after(CALL_SECONDS) as waiting:
            watch = asyncio.create_task(self._cancel_on_silence(waiting))
            try:
                reply: Reply = await self.channel.request("call", call=call)
                return reply
            except Disconnected:
                cause = "was closed, reloaded or disconnected"
            finally:
                watch.cancel()
        raise CallFailed(f"The Jupyter page {cause} during the call. {MAY_HAVE_RUN}")

    async def _cancel_on_silence(self, waiting: anyio.CancelScope) -> None:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        while await self.answers(SILENCE_SECONDS):
            await asyncio.sleep(HEARTBEAT_SECONDS)
        if not self.channel.closed:
            waiting.cancel()
