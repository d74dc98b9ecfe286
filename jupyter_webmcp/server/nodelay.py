"""Turns off Nagle's algorithm on Jupyter's kernel websockets.

A kernel answers in several small messages. With Nagle's algorithm the later
ones wait for the browser's delayed acknowledgement, about 40 ms each time.
"""

from typing import Any

SETTING = "kernel_websocket_connection_class"


def send_kernel_messages_at_once(settings: dict[str, Any]) -> None:
    """Extends whichever connection class is configured, and patches nothing."""

    class NoDelayConnection(settings[SETTING]):  # type: ignore[misc,valid-type]
        def connect(self) -> object:
            if self.websocket_handler.ws_connection:
                self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings[SETTING] = NoDelayConnection
