"""A Jupyter configuration in which, as on a hub, a token names a user."""

from jupyter_server.auth import Authorizer, IdentityProvider, User

USERS = {f"{name}-token": name for name in ("first", "second", "viewer")}


class TokenUsers(IdentityProvider):
    async def get_user_token(self, handler):
        name = USERS.get(self.get_token(handler))
        return User(name) if name else None


class ViewerRunsNothing(Authorizer):
    def is_authorized(self, handler, user, action, resource):
        return user.username != "viewer" or action == "read"


c = get_config()  # noqa: F821
c.ServerApp.identity_provider_class = TokenUsers
c.ServerApp.authorizer_class = ViewerRunsNothing
