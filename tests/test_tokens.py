import hashlib

import pytest

from jupyter_webmcp.server.tokens import fingerprint, hub_tokens

TOKEN = "0123456789abcdef0123456789abcdef"


@pytest.mark.parametrize(("alias", "others"), [(TOKEN, []), ("x" * 32, ["x" * 32]), ("short", [])])
def test_a_hubs_token_is_found_under_both_names(
    monkeypatch: pytest.MonkeyPatch, alias: str, others: list[str]
) -> None:
    monkeypatch.setenv("JUPYTERHUB_API_TOKEN", TOKEN)
    monkeypatch.setenv("JPY_API_TOKEN", alias)
    assert hub_tokens() == [TOKEN, *others]


def test_a_fingerprint_is_salted_and_does_not_hold_the_token() -> None:
    first, second = fingerprint(TOKEN), fingerprint(TOKEN)
    assert first["digest"] == hashlib.sha256((first["salt"] + TOKEN).encode()).hexdigest()
    assert first["digest"] != second["digest"]
    assert TOKEN not in str(first)
    assert first["checksum"] < 2**16
