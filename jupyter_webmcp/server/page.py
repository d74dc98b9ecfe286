"""The server's end of one Jupyter page."""

import asyncio
import math
import time

from ..protocol import MAY_HAVE_RUN, Call, CallFailed, Channel, Disconnected, Json, Reply

HEARTBEAT_SECONDS = 5
SILENCE_SECONDS = 30
# The page answers within its longest wait, which is 600 s.
CALL_SECONDS = 660


class Page:
    def __init__(self, channel: Channel, hello: Json) -> None:
        self.channel = channel
        self.tab = str(hello["tab"])
        self.app = str(hello["app"])
        idle = hello["idleSeconds"]
        self.touched_at: float = -math.inf if idle is None else time.monotonic() - idle
        self.tools: list[Json] | None = None

    async def answers(self, seconds: float) -> bool:
        """Whether its script is running. A frozen tab's socket stays open all the same."""
        try:
            async with asyncio.timeout(seconds):
                await self.channel.request("ping")
        except (TimeoutError, Disconnected):
            return False
        return True

    async def call(self, call: Call) -> Reply:
        try:
            async with asyncio.timeout(CALL_SECONDS) as deadline:
                watch = asyncio.create_task(self._expire_on_silence(deadline))
                try:
                    reply: Reply = await self.channel.request("call", call=call)
                    return reply
                finally:
                    watch.cancel()
        except Disconnected:
            cause = "was closed, reloaded or disconnected"
        except TimeoutError:
            cause = "stopped responding"
        raise CallFailed(f"The Jupyter page {cause} during the call. {MAY_HAVE_RUN}")

    async def _expire_on_silence(self, deadline: asyncio.Timeout) -> None:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        while await self.answers(SILENCE_SECONDS):
            await asyncio.sleep(HEARTBEAT_SECONDS)
        if not self.channel.closed and not deadline.expired():
            deadline.reschedule(0)
