"""What the server keeps for one user: Pause, and the little that an engine asks it to remember."""

import hashlib
import json
import logging
import time
from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir

from ..protocol import Json

# No tool writes, moves or deletes a file with this ending, or a folder that holds one.
ENDING = ".jupyterlab-settings"
# A server that starts this soon after one stopped is taken for its restart.
RESTART_SECONDS = 60


def state_folder(root: str, owner: str | None) -> Path:
    name = hashlib.sha256(json.dumps([root, owner]).encode()).hexdigest()[:32]
    return Path(jupyter_data_dir(), "webmcp", name)


class StoredState:
    def __init__(self, folder: Path, log: logging.Logger) -> None:
        self.memory: Json = {}
        self._folder = folder
        self._log = log
        self._memory_file = folder / f"memory{ENDING}"
        self._pause_file = folder / f"paused{ENDING}"
        self._pages_file = folder / f"pages{ENDING}"
        # Holds, until the server stops, what could not be stored.
        self._unstored: bool | None = None
        with suppress(OSError, ValueError, TypeError):
            self.memory = dict(json.loads(self._memory_file.read_bytes()))

    @property
    def paused(self) -> bool:
        """Whether the file is there now, as another server on the same root shares it."""
        if self._unstored is not None:
            return self._unstored
        try:
            self._pause_file.lstat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            pass
        return True

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._unstored = None
        try:
            if paused:
                self._write(self._pause_file, "")
            else:
                self._pause_file.unlink(missing_ok=True)
        except OSError as error:
            self._unstored = paused
            self._log.warning("Pause holds only until the server stops: %s", error)

    def pages_were_left(self) -> bool:
        """Whether a server has just stopped while pages were open."""
        try:
            return time.time() - self._pages_file.stat().st_mtime < RESTART_SECONDS
        except OSError:
            return False

    def leave_pages(self) -> None:
        with suppress(OSError):
            self._write(self._pages_file, "open")

    def save_memory(self) -> None:
        if self.memory:
            with suppress(OSError):
                self._write(self._memory_file, json.dumps(self.memory))

    def _write(self, file: Path, text: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.write_text(text)
