"""The server's own tokens, which no result may show."""

import hashlib
import os
import secrets

from ..protocol import Json

# A hub gives these to the server, and the server's kernels inherit them.
HUB_VARIABLES = ("JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN")
# Jupyter's own tokens are longer. A shorter one could be a word of a result's JSON,
# and could be guessed from its digest.
SHORTEST_TOKEN = 20


def hub_tokens() -> list[str]:
    tokens = {os.environ.get(name, "") for name in HUB_VARIABLES}
    return sorted(token for token in tokens if len(token) >= SHORTEST_TOKEN)


def mask(text: str, tokens: list[str]) -> str:
    for token in tokens:
        if len(token) >= SHORTEST_TOKEN:
            text = text.replace(token, "[token]")
    return text


def fingerprint(token: str) -> Json:
    """Lets a page find the token in a text without knowing it. See src/core/fingerprint.ts."""
    salt = secrets.token_hex(16)
    checksum = 0
    for character in token:
        checksum = (checksum * 31 + ord(character)) & 0xFFFF
    digest = hashlib.sha256((salt + token).encode()).hexdigest()
    return {"length": len(token), "checksum": checksum, "salt": salt, "digest": digest}
