"""The process of one keeper, which speaks one line of JSON a message.

It uses threads, since the event loop that Jupyter needs on Windows has no subprocesses.
"""

import asyncio
import json
import logging
import os
import queue
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir

from ..protocol import Channel, Json

BUNDLE = Path(__file__).parent.parent / "keeper.mjs"
EXIT_SECONDS = 2


def find_runtime() -> str | None:
    """None on a platform for which PyPI has no `deno`."""
    try:
        from deno import find_deno_bin  # type: ignore[import-untyped]

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        return None


def keeper_command(runtime: str, address: str) -> list[str]:
    """It may read no file, run no program, and connect only to `address`."""
    isolated = ["--no-config", "--no-lock", "--no-npm", "--no-remote", "--no-prompt"]
    # By default V8 lets garbage take tens of megabytes more.
    modest = ["--quiet", "--v8-flags=--optimize-for-size"]
    return [runtime, "run", *modest, *isolated, f"--allow-net={address}", str(BUNDLE)]


class KeeperProcess:
    def __init__(
        self,
        command: list[str],
        log: logging.Logger,
        received: Callable[[Json], None],
        ended: Callable[[], None],
    ) -> None:
        self.channel = Channel(self._write)
        self._log = log
        self._loop = asyncio.get_running_loop()
        self._received = received
        self._ended = ended
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=BUNDLE.parent,
            env=_environment(),
            # Ctrl+C only asks whether to stop the server. The keeper ends when its input does.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.pid = self._process.pid
        for job in (self._send_all, self._read_all, self._log_all):
            threading.Thread(target=job, name="jupyter-webmcp keeper", daemon=True).start()

    def kill(self) -> None:
        self._process.kill()

    async def stop(self) -> None:
        self._unsent.put(None)
        try:
            await asyncio.to_thread(self._process.wait, EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()

    def _write(self, text: str) -> "asyncio.Future[None]":
        self._unsent.put(text.encode() + b"\n")
        queued = self._loop.create_future()
        queued.set_result(None)
        return queued

    def _send_all(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stdin:
            for line in iter(self._unsent.get, None):
                stdin.write(line)
                stdin.flush()

    def _read_all(self) -> None:
        assert self._process.stdout
        # A line that does not parse is the last of a keeper that died, and the loop may be closed.
        with suppress(ValueError, RuntimeError), self._process.stdout as stdout:
            for line in stdout:
                self._loop.call_soon_threadsafe(self._received, json.loads(line))
        self._unsent.put(None)
        if code := self._process.wait():
            self._log.warning("The keeper ended with code %d. The next call starts another.", code)
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._end)

    def _log_all(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stderr:
            for line in stderr:
                self._log.warning("Keeper: %s", line.decode(errors="replace").rstrip())

    def _end(self) -> None:
        self.channel.close()
        self._ended()


def _environment() -> dict[str, str]:
    """No token and no proxy. Windows cannot open a socket without SYSTEMROOT."""
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        "DENO_DIR": os.path.abspath(os.path.join(jupyter_runtime_dir(), "webmcp-deno")),
        "DENO_NO_PACKAGE_JSON": "1",
        "DENO_NO_UPDATE_CHECK": "1",
        "NO_COLOR": "1",
    }
