"""Tells whether a variable, option or field is named like something that holds a secret."""

from __future__ import annotations

# In other languages.
FOREIGN_PASSWORDS = (
    *("passwort", "kennwort", "contraseña", "senha", "mot de passe", "wachtwoord", "hasło", "lösenord"),
    *("пароль", "密码", "密碼", "口令", "パスワード", "비밀번호"),
)
FOREIGN_KEYS = (
    "schlüssel",
    "clave",
    "chave",
    "clé",
    "jeton",
    "токен",
    "ключ",
    "密钥",
    "金鑰",
    "令牌",
    "トークン",
)
NAME_HINTS = (
    *("pass", "pw", "secret", "token", "key", "credential", "auth", "_pat", "psk"),
    *FOREIGN_PASSWORDS,
    *FOREIGN_KEYS,
)
PASSWORD, TOKEN, UNSURE = "password", "token", "unsure"


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", *FOREIGN_PASSWORDS)
_TOKEN_ENDINGS = ("secret", "token", "credential", "credentials")
_NOT_PASSWORDS = _set("bypass compass encompass surpass overpass underpass subpass askpass lowpass highpass")
_SECRET_KEYS = _set(
    """api access secret private priv signing encryption license licence master auth account app client
    service deploy subscription admin shared session webhook hmac jwt"""
)
_OTHER_KEYS = _set(
    "sort cache primary partition foreign unique public pub hash range row object storage idempotency"
)
_SWITCHES = _set("no non skip disable enable require use with without show ask has is max min num allow")
# SECRET_KEY_BASE holds a secret, and PASSWORD_FILE does not.
_ABOUT = _set(
    """file path dir name names type kind limit length len size count budget usage rate expiry expires
    expiration ttl timeout lifetime url uri endpoint host port id ids arn ref stdin helper command cmd env var
    field header prefix pattern regex policy provider method mode store scope scopes enabled required
    sock user username version format algorithm issuer audience domain"""
)
_STILL_SECRET = _set("key base value string hex base64 b64 prod production staging dev test old new")


def is_secret_name(variable_or_flag: str) -> bool:
    """True for DB_PASSWORD, SSHPASS, --api-key and clientSecret; not for PASSWORD_FILE or --skip-auth."""
    return secret_kind(variable_or_flag.partition("=")[0]) in (PASSWORD, TOKEN)


def secret_kind(name: str) -> str:
    """PASSWORD, which may be a plain word; TOKEN; UNSURE, for names with other meanings too; or ""."""
    words = _words(name)
    if not words or words[0] in _SWITCHES:
        return ""
    kinds = [_kind(words, at, name) for at in range(len(words))]
    last = max((at for at, kind in enumerate(kinds) if kind), default=None)
    if last is None:
        return ""
    rest = words[last + 1 :]
    if not _ABOUT.isdisjoint(rest):
        return ""
    # In code, tokenResponse and passwordInput are other things.
    is_variable = ("_" in name and words[last] not in ("auth", "pass", "key")) or (
        name.isupper() and words[last] == "key"
    )
    if not _STILL_SECRET.issuperset(rest) and not is_variable:
        return UNSURE
    return TOKEN if kinds[last] == UNSURE and (PASSWORD in kinds or TOKEN in kinds) else kinds[last]


def _kind(words: list[str], at: int, name: str) -> str:
    word, before = words[at], words[at - 1] if at else ""
    if word.endswith(_PASSWORD_ENDINGS):
        return PASSWORD
    if word.endswith(_TOKEN_ENDINGS) or word == "psk":
        return TOKEN
    if word in ("auth", "pat") and ("_" in name or (at and name[0] == "-")):
        return TOKEN
    if (word.endswith("pass") and word not in _NOT_PASSWORDS) or word in ("pwd", "pw"):
        return UNSURE if name in ("pass", "PWD", "$PWD") else PASSWORD
    if word.endswith("key"):
        qualifier = word[:-3] or before
        is_variable = word == "key" and at and name.isupper() and qualifier not in _OTHER_KEYS
        if qualifier in _SECRET_KEYS or is_variable:
            return TOKEN
        return UNSURE if word == "key" and qualifier not in _OTHER_KEYS else ""
    return UNSURE if word == "auth" or word.endswith(FOREIGN_KEYS) else ""


def _words(name: str) -> list[str]:
    if name.lower() in FOREIGN_PASSWORDS:
        return [name.lower()]
    spaced = [
        (" " if char.isupper() and before.islower() else "") + (char if char.isalnum() else " ")
        for before, char in zip(" " + name, name, strict=False)
    ]
    words = "".join(spaced).lower().split()
    return [
        word if word in _STILL_SECRET else word.rstrip("0123456789") for word in words if not word.isdigit()
    ]
