"""Whose pages a request may reach."""

from jupyter_server.auth import IdentityProvider, PasswordIdentityProvider
from jupyter_server.base.handlers import JupyterHandler

_NAMING_METHODS = (
    "get_user",
    "_get_user",
    "get_user_token",
    "get_user_cookie",
    "user_from_cookie",
    "generate_anonymous_user",
    "process_login_form",
)


def owner_of(handler: JupyterHandler) -> str | None:
    """The user's name, or None on a server whose one secret tells no users apart.

    Jupyter's own providers make up a new name at each sign-in, so the names
    mean nothing there. With any other way of naming users, as on a hub, they count.
    """
    provider = type(handler.identity_provider)
    is_stock = type(handler).get_current_user.__module__ == JupyterHandler.__module__ and all(
        getattr(provider, name)
        in (getattr(IdentityProvider, name), getattr(PasswordIdentityProvider, name))
        for name in _NAMING_METHODS
    )
    return None if is_stock else str(handler.current_user.username)
