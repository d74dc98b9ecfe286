"""What an agent is told about its server, once each, beside its next result."""

import json
from urllib.parse import urlsplit

from ..protocol import Reply
from .servers import Server


class ServerNews:
    def __init__(self) -> None:
        self._untold: list[str] = []
        self._twins_told: set[frozenset[int | None]] = set()

    def started(self, server: Server) -> None:
        self._untold.append(
            f"No Jupyter server was running, so one was started at {server}. It stops after an "
            f"hour with no agent, page or kernel, or with {_stop_command(server)}."
        )

    def moved(self, former: Server, server: Server) -> None:
        self._untold.append(
            f"The Jupyter server at {former.url} has stopped, and its kernels with it. "
            f"Calls now go to {server}."
        )

    def twins(self, server: Server, twins: list[Server]) -> None:
        for twin in twins:
            pair = frozenset((server.pid, twin.pid))
            if pair not in self._twins_told:
                self._twins_told.add(pair)
                spare = server if server.started_by_agent else twin
                self._untold.append(
                    f"Two Jupyter servers have the root {server.root}: this agent uses "
                    f"{server.url}, and not {twin.url}. They share files, but no kernels or "
                    f"pages. Tell the user: {_stop_command(spare)} stops {spare.url} and its "
                    "kernels, and leaves this agent with the other."
                )

    def take(self) -> str:
        untold, self._untold = self._untold, []
        return " ".join(untold)

    def add_to(self, reply: Reply) -> Reply:
        if not (note := self.take()):
            return reply
        # A result is a JSON object, which stays as the engine wrote it.
        return {**reply, "text": f'{reply["text"][:-1]},"serverNote":{json.dumps(note)}}}'}


def _stop_command(server: Server) -> str:
    return f"`jupyter server stop {urlsplit(server.url).port}`"
