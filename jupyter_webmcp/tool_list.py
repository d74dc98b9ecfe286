"""The tools on offer: a page's own, or the default ones until a page has connected."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import cache
from importlib.resources import files

from .protocol import Json


@cache
def default_tools() -> list[Json]:
    """From the manifest that the build writes."""
    tools: list[Json] = json.loads((files(__package__) / "tools.json").read_bytes())
    return tools


class ToolList:
    """Outlives the page that it came from, so that a reload changes nothing for agents."""

    def __init__(self) -> None:
        self._from_page: list[Json] | None = None
        self._changed = asyncio.Event()

    @property
    def tools(self) -> list[Json]:
        return default_tools() if self._from_page is None else self._from_page

    def update(self, tools: list[Json]) -> bool:
        """Returns whether that changed the list."""
        if tools == self.tools:
            return False
        self._from_page = tools
        self._changed.set()
        self._changed = asyncio.Event()
        return True

    async def changes(self) -> AsyncIterator[None]:
        changed = self._changed
        while True:
            await changed.wait()
            changed = self._changed
            yield
