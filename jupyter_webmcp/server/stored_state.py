"""What the server keeps for one user: Pause, and the little that an engine asks it to remember."""

import hashlib
import json
import logging
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir

from ..protocol import Json


def state_file(root: str, owner: str | None) -> Path:
    """No tool writes, moves or deletes a file with this ending, or a folder that holds one."""
    name = hashlib.sha256(json.dumps([root, owner]).encode()).hexdigest()[:32]
    return Path(jupyter_data_dir(), "webmcp", f"{name}.jupyterlab-settings")


class StoredState:
    def __init__(self, file: Path, log: logging.Logger) -> None:
        self.paused = False
        self.memory: Json = {}
        self._file = file
        self._log = log
        try:
            stored = json.loads(file.read_bytes())
            self.paused, self.memory = bool(stored["paused"]), dict(stored["memory"])
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, KeyError, TypeError) as error:
            # It may have said so.
            self.paused = True
            log.warning("Agents are paused, because %s cannot be read: %s", file, error)

    def save(self) -> None:
        """If this fails, the state holds until the server stops."""
        draft = self._file.with_name(f"draft-{self._file.name}")
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft.write_text(json.dumps({"paused": self.paused, "memory": self.memory}))
            draft.replace(self._file)
        except OSError as error:
            self._log.warning("Pause could not be stored in %s: %s", self._file, error)
