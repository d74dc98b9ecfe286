"""One user's keeper: started when it is needed, and again after it has died."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import anyio
from tornado.web import Application

from ..protocol import MAY_HAVE_RUN, CallFailed, Disconnected, Json
from .credentials import Credentials
from .gateway import Gateway
from .keeper_process import KeeperProcess
from .page import HEARTBEAT_SECONDS, SILENCE_SECONDS
from .settings_file import SettingsFile
from .tokens import fingerprint

if TYPE_CHECKING:
    from .switchboard import Switchboard

# Of the tokens that callers have shown, this many are kept out of results.
MASKED_TOKENS = 4
# A shorter token is an everyday word. See src/engine/core/secrets.ts.
SHORTEST_MASKED = 6


@dataclass(frozen=True)
class KeeperSetup:
    """What the keepers of one server have in common."""

    app: Application
    # Gives the command line, for the one address that the keeper may reach.
    command: Callable[[str], list[str]]
    has_jupytext: bool
    log: logging.Logger
    settings: SettingsFile
    tokens: list[str]


class Keeper:
    def __init__(self, setup: KeeperSetup, board: "Switchboard") -> None:
        self.settings = setup.settings
        self._setup = setup
        self._board = board
        self._credentials: Credentials | None = None
        self._caller_tokens: list[str] = []
        self._controls: Json = {}
        self._gateway: Gateway | None = None
        self._process: KeeperProcess | None = None
        self._watch: asyncio.Task[None] | None = None
        self._closing: set[asyncio.Task[None]] = set()
        self._stopped = False

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def act_as(self, credentials: Credentials) -> None:
        """From now on the keeper has this caller's rights, and no others."""
        if credentials != self._credentials:
            self._credentials = credentials
            self.mask(credentials.token)
            self.send("url", url=credentials.url)

    def mask(self, token: str) -> None:
        if token and token not in self._setup.tokens + self._caller_tokens:
            self._caller_tokens = [*self._caller_tokens, token][-MASKED_TOKENS:]
            self._send_tokens()

    def send(self, kind: str, **fields: object) -> None:
        """Dropped while no keeper runs."""
        if self._process:
            self._process.channel.send(kind, **fields)

    def send_controls(self, **fields: object) -> None:
        controls = {"paused": self._board.state.paused, "settings": self.settings.read()}
        self.send("controls", controls=controls, **fields)
        former, self._controls = self._controls, controls
        # It may be an edit of the settings file, or another server's Pause, of which no page knows.
        if former and former != controls:
            self._board.announce()

    async def request(self, kind: str, **fields: object) -> Any:  # noqa: ANN401
        process = self.start()
        try:
            return await process.channel.request(kind, **fields)
        except Disconnected:
            raise CallFailed(
                "The keeper, which runs calls for the Jupyter server, ended during the call; "
                f"Jupyter's log says why, and the next call starts another. {MAY_HAVE_RUN}"
            ) from None

    def start(self) -> KeeperProcess:
        if self._process:
            return self._process
        if self._stopped:
            raise CallFailed("The Jupyter server is stopping, so the call was not run.")
        setup, board = self._setup, self._board
        try:
            gateway = self._gateway = Gateway(setup.app, self._latest_credentials)
            command = setup.command(gateway.address)
            process = self._process = KeeperProcess(command, setup.log, self._receive, self._ended)
        except OSError as error:
            self._ended()
            raise CallFailed(
                f"The keeper could not be started ({error}), so the call was not run. Ask the "
                "user to mend that, or to start Jupyter with --WebMCPApp.keeper=False."
            ) from None
        self._watch = asyncio.create_task(_kill_on_silence(process))
        self.send(
            "start",
            id=f"k{secrets.randbelow(10**9)}",
            baseUrl=gateway.url,
            hasJupytext=setup.has_jupytext,
            memory=board.state.memory,
            history=next((page.history for page in board.pages if page.history), []),
        )
        self.send("url", url=self._latest_credentials().url)
        self._send_tokens()
        self.send_controls()
        for page in board.pages:
            page.history = []
            board.introduce(page)
        board.announce()
        return process

    async def stop(self) -> None:
        self._stopped = True
        if self._process:
            await self._process.stop()
        self._board.state.save_memory()

    def _latest_credentials(self) -> Credentials:
        assert self._credentials
        return self._credentials

    def _send_tokens(self) -> None:
        tokens = self._setup.tokens + self._caller_tokens
        self.send("tokens", tokens=[fingerprint(t) for t in tokens if len(t) >= SHORTEST_MASKED])

    def _receive(self, message: Json) -> None:
        if message["type"] == "answer" and self._process:
            self._process.channel.take_answer(message)
        elif message["type"] == "toWindow":
            if page := self._board.page_of(message["tab"], message["connection"]):
                page.channel.send("keeper", body=message["body"])
        elif message["type"] == "askControls":
            self.send_controls(id=message["id"])
        elif message["type"] == "tools":
            self._board.offer_tools(message["tools"])
        elif message["type"] == "remember":
            self._board.state.memory[message["key"]] = message["value"]

    def _ended(self) -> None:
        gateway, self._gateway, self._process = self._gateway, None, None
        if self._watch:
            self._watch.cancel()
        if gateway:
            closing = asyncio.create_task(gateway.close())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)
        self._board.announce()


async def _kill_on_silence(process: KeeperProcess) -> None:
    while not process.channel.closed:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        with anyio.move_on_after(SILENCE_SECONDS) as waiting:
            try:
                await process.channel.request("ping")
            except Disconnected:
                return
        if waiting.cancelled_caught:
            process.kill()
