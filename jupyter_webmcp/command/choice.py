"""Which of the running servers an agent uses."""

from pathlib import Path

from ..protocol import CallFailed
from .servers import Server


class NoServer(CallFailed):
    """None runs for this agent, and one may be started in `root`."""

    def __init__(self, root: Path) -> None:
        super().__init__(
            f"No Jupyter server is running for {root}. Start one with `jupyter lab` in that "
            "folder, or give `jupyter webmcp` the --url of a remote one."
        )
        self.root = root


class ServerDown(CallFailed):
    """The agent's own server does not answer, and may come back."""


class ServerChoice:
    """The server of an agent's first call is its own, and no bystander takes its place."""

    def __init__(self, folder: Path) -> None:
        self.own: Server | None = None
        # Other servers on the root of the one chosen last.
        self.twins: list[Server] = []
        self._folder = folder
        self._bystanders: set[tuple[str, str]] = set()

    def choose(self, servers: list[Server], linked: Server | None = None) -> Server:
        """`linked` is a server that is known to work, though it may have been slow to answer."""
        if linked:
            servers = [linked, *(each for each in servers if _key(each) != _key(linked))]
        server = self._for_known_agent(self.own, servers) if self.own else self._best(servers)
        # An unusable server is never passed over, since the next one holds other files.
        if server.problem:
            failure = ServerDown if self.own else CallFailed
            raise failure(f"The Jupyter server at {server} {server.problem}")
        others = [each for each in servers if each is not server]
        self.twins = [each for each in others if _root(each) == _root(server)]
        if not self.own or _key(server) == _key(self.own):
            self._bystanders = set(map(_key, others))
        return server

    def _for_known_agent(self, own: Server, servers: list[Server]) -> Server:
        if not own.runtime_file:
            return servers[0]
        holders = [each for each in servers if each.holds(self._folder)]
        if running := next((each for each in servers if _key(each) == _key(own)), None):
            depth = _depth(own) if own.holds(self._folder) else 0
            # Another agent's server is no sign that the user wants this agent moved.
            deeper = [each for each in holders if _depth(each) > depth]
            deepest = _deepest([each for each in deeper if not each.started_by_agent])
            return deepest[0] if len(deepest) == 1 else running
        same_root = [each for each in servers if _root(each) == _root(own)]
        if own.started_by_agent and same_root:
            return self._only(same_root)
        for successors in (same_root, holders):
            if new := [each for each in successors if _key(each) not in self._bystanders]:
                return self._only(_deepest(new))
        if own.started_by_agent:
            raise NoServer(Path(own.root))
        others = f" To use {_list(servers)} instead, restart `jupyter webmcp`." if servers else ""
        raise ServerDown(
            f"This agent's Jupyter server, {own.url}, is not running, so the call was not run. "
            f"Ask the user to start it again, with `jupyter lab` in {own.root}.{others}"
        )

    def _best(self, servers: list[Server]) -> Server:
        holders = [each for each in servers if each.holds(self._folder)]
        # A server that was started for another agent's folder is for that folder alone.
        best = _deepest(holders) or [each for each in servers if not each.started_by_agent]
        if not best:
            raise NoServer(self._folder)
        return self._only(best)

    def _only(self, servers: list[Server]) -> Server:
        best = [each for each in servers if not each.started_by_agent] or servers
        if len(best) > 1:
            raise CallFailed(
                "Several Jupyter servers are running, and none is the clear choice for "
                f"{self._folder}: {_list(best)}. Stop the others, start the agent in a folder "
                "that only one of them holds, or give `jupyter webmcp` the --url of one."
            )
        return best[0]


def _root(server: Server) -> Path:
    return Path(server.root).resolve()


def _key(server: Server) -> tuple[str, str]:
    """The same after a restart."""
    return server.url, server.root


def _depth(server: Server) -> int:
    return len(_root(server).parts)


def _deepest(servers: list[Server]) -> list[Server]:
    depth = max(map(_depth, servers), default=0)
    return [server for server in servers if _depth(server) == depth]


def _list(servers: list[Server]) -> str:
    return ", ".join(map(str, servers))
