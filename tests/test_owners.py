import pytest
from jupyter_server.auth import IdentityProvider, PasswordIdentityProvider, User
from jupyter_server.base.handlers import JupyterHandler

from jupyter_webmcp.server.owners import owner_of


class NamingProvider(IdentityProvider):
    def get_user(self, handler: object) -> User:
        return User("alice")


class RenamedProvider(PasswordIdentityProvider):
    """Names users as Jupyter does."""


class Handler(JupyterHandler):
    def __init__(self, provider: IdentityProvider) -> None:
        self._provider = provider
        self.current_user = User("alice")

    @property
    def identity_provider(self) -> IdentityProvider:
        return self._provider


class NamingHandler(Handler):
    def get_current_user(self) -> str:
        return "alice"


@pytest.mark.parametrize(
    ("handler", "provider", "owner"),
    [
        (Handler, IdentityProvider, None),
        (Handler, PasswordIdentityProvider, None),
        (Handler, RenamedProvider, None),
        (Handler, NamingProvider, "alice"),
        (NamingHandler, IdentityProvider, "alice"),
    ],
)
def test_a_name_counts_only_where_the_server_tells_users_apart(
    handler: type[Handler], provider: type[IdentityProvider], owner: str | None
) -> None:
    assert owner_of(handler(provider())) == owner
