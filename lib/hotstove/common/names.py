"""Names that people give to profiles and research notes."""

from hotstove.base.errors import UsageError
from hotstove.base.redact import has_secret
from hotstove.base.text import clip, encodable, fold, in_word
from hotstove.core import extensions
from hotstove.core.storage.store import Store

_NAME_CHARS = 64


def normal(name: str) -> str:
    return fold(encodable(name).strip())


def checked(name: str, noun: str) -> str:
    """In lower case. Any script will do."""
    plain = normal(name)
    shaped = plain[:1].isalnum() and all(char in "-_." or char.isalnum() or in_word(char) for char in plain)
    if not shaped or len(plain) > _NAME_CHARS:
        raise UsageError(
            f"{clip(name, 80)!r} cannot be a {noun}.",
            f"Use up to {_NAME_CHARS} letters and digits, with dots, hyphens or underscores among them.",
        )
    if has_secret(plain) or has_secret(name.strip()):
        raise UsageError(f"That {noun} looks like a secret, and those are never stored.", "Choose another.")
    return plain


def stored_profile(store: Store, name: str | None) -> str | None:
    """A profile's name as it is stored. A misspelt one is an error, and not a report of zeros."""
    if not name:
        return None
    return next((each.on_profile(store, name) for each in extensions.modules("on_profile")), normal(name))
