"""The process of a server that `jupyter webmcp` starts. Its argument is the root."""

import runpy
import secrets
import socket
import sys

IDLE_SECONDS = 3600
LOOPBACK = "127.0.0.1"


def arguments(root: str) -> list[str]:
    """These beat the user's configuration, which may open a server to others."""
    settings = {
        # Made here, so that it is on no command line and in no kernel's environment.
        "IdentityProvider.token": secrets.token_hex(24),
        "ServerApp.ip": LOOPBACK,
        "ServerApp.port": _free_port(),
        "ServerApp.sock": "",
        "ServerApp.certfile": "",
        "ServerApp.keyfile": "",
        "ServerApp.root_dir": root,
        "ServerApp.allow_root": True,
        "ServerApp.shutdown_no_activity_timeout": IDLE_SECONDS,
        "WebMCPApp.started_by_agent": True,
    }
    return ["--no-browser", *(f"--{name}={value}" for name, value in settings.items())]


def _free_port() -> int:
    """Not 8888, which the user's own `jupyter lab` expects."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


if __name__ == "__main__":
    sys.argv[1:] = arguments(sys.argv[1])
    runpy.run_module("jupyterlab", run_name="__main__")
