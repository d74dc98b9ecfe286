"""Turns off Nagle's algorithm on websockets, Jupyter's own to its kernels included.

A kernel answers in several small messages. With Nagle's algorithm the later
ones wait for the browser's delayed acknowledgement, about 40 ms each time.
"""

from typing import Any

from tornado.websocket import WebSocketHandler

SETTING = "kernel_websocket_connection_class"


def send_at_once(handler: WebSocketHandler) -> None:
    """Call it on a message, not in `open`: Tornado resets the option just after that."""
    if handler.ws_connection:
        handler.set_nodelay(True)


def send_kernel_messages_at_once(settings: dict[str, Any]) -> None:
    """Extends whichever connection class is configured, and patches nothing."""

    class NoDelayConnection(settings[SETTING]):  # type: ignore[misc,valid-type]
        def handle_incoming_message(self, incoming_msg: object) -> object:
            send_at_once(self.websocket_handler)
            return super().handle_incoming_message(incoming_msg)

    settings[SETTING] = NoDelayConnection
