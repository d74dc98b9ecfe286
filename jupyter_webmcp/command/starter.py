"""Starts a Jupyter server for a folder that has none."""

import asyncio
import hashlib
import importlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from filelock import AsyncFileLock, Timeout
from jupyter_core.paths import jupyter_runtime_dir, secure_write

from ..protocol import CallFailed
from .servers import TOKEN_VARIABLE, find_servers

# Most clients give up on a call at 60 s.
START_SECONDS = 40
POLL_SECONDS = 0.1
LOG_LINES = 5


def refuse_unfit(folder: Path) -> None:
    """Raises if no server can be started there, and says what to do."""
    if folder.parent == folder or Path.home().resolve().is_relative_to(folder):
        raise CallFailed(
            f"No Jupyter server is running, and none is started for {folder}, which would give "
            "the agent all your files. Start the agent in a project's folder, or run "
            "`jupyter lab` in one."
        )
    if missing := " ".join(_missing_packages()):
        raise CallFailed(
            "No Jupyter server is running, and none can be started without JupyterLab and a "
            f'kernel. Run `"{sys.executable}" -m pip install {missing}`, then repeat the call.'
        )


async def start_server(folder: Path) -> bool:
    """Returns once a server holds `folder`: true unless another has come first."""
    await asyncio.to_thread(refuse_unfit, folder)
    runtime = Path(jupyter_runtime_dir()).resolve()
    name = f"webmcp-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
    deadline = time.monotonic() + START_SECONDS
    try:
        runtime.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with AsyncFileLock(runtime / f"{name}.lock", timeout=START_SECONDS):
            if await _is_served(folder):
                return False
            log = runtime / f"{name}.log"
            await _wait_until_served(folder, _spawn(folder, log), log, deadline)
            return True
    except Timeout:
        raise CallFailed(
            f"Another agent is still starting a Jupyter server for {folder}. Repeat the call."
        ) from None
    except OSError as error:
        raise CallFailed(f"A Jupyter server could not be started for {folder}: {error}") from None


def _missing_packages() -> list[str]:
    from jupyter_client.kernelspec import KernelSpecManager

    # They may have been installed since the last call.
    importlib.invalidate_caches()
    found = {
        "jupyterlab": find_spec("jupyterlab"),
        "ipykernel": find_spec("ipykernel") or KernelSpecManager().find_kernel_specs(),
    }
    return [package for package, is_there in found.items() if not is_there]


async def _is_served(folder: Path) -> bool:
    return any(Path(each.root).resolve() == folder.resolve() for each in await find_servers(None))


async def _wait_until_served(
    folder: Path, process: "subprocess.Popen[bytes]", log: Path, deadline: float
) -> None:
    while not await _is_served(folder):
        if process.poll() is not None or time.monotonic() > deadline:
            what = "ended at once" if process.returncode is not None else "took too long to start"
            # Once the lock is free, the next call would start a second one beside it.
            process.kill()
            last = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_LINES:])
            raise CallFailed(f"The Jupyter server for {folder} {what}. {log} ends:\n{last}")
        await asyncio.sleep(POLL_SECONDS)


def _spawn(folder: Path, log: Path) -> "subprocess.Popen[bytes]":
    env = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    env["JUPYTER_RUNTIME_DIR"] = str(log.parent)
    # As in an active environment, so that `!pip` installs where the kernel looks.
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    with secure_write(str(log), binary=True) as output:

        def popen(creationflags: int) -> "subprocess.Popen[bytes]":
            return subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.launch", str(folder)],
                # Python imports from its working folder, so a json.py of the user's would be run.
                cwd=log.parent,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                creationflags=creationflags,
            )

        process = _detached(popen)
    # Until it is waited for, a server that has ended still seems to run.
    threading.Thread(target=process.wait, daemon=True).start()
    return process


def _detached(popen: Callable[[int], "subprocess.Popen[bytes]"]) -> "subprocess.Popen[bytes]":
    """An MCP client ends the process group, or on Windows the job, of what it has started."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        # A job may forbid leaving it.
        with suppress(PermissionError):
            return popen(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        return popen(flags)
    return popen(0)
