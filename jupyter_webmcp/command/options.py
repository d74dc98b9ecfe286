"""What `jupyter webmcp` was asked to do, and where."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    folder: Path
    url: str | None = None
    opens_browser: bool = True
    starts_server: bool = True
