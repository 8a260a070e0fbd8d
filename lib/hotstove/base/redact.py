"""The gate that every write passes: it removes secrets, account ids and home paths.

Each rule names substrings without which it cannot match. Most text has none, and then no pattern
is compiled and `re` is not imported. Every repetition is bounded, so time is linear in the text.
"""

from __future__ import annotations

import os

from hotstove.base.text import encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MASK = "[redacted]"
_KEEP_LEAD = rf"\g<lead>{MASK}"
# A reference to a secret ($TOKEN, <token>, {{ token }}) is no secret, and is often the lesson.
_REFERENCE = r"""\[redacted\]|["']?(?:[$<{`…]|\.\.\.|(?:~|\.\.?)/)"""
_VALUE = rf"""(?!{_REFERENCE})(?:"[^"\n]{{1,4096}}"|'[^'\n]{{1,4096}}'|["']?[^\s"'`&;|,)]{{1,4096}})"""
_END = r"""(?=[.:]?(?:[\s"'`&;|,)]|\Z))"""
_SWITCH = rf"""(?P<quote>["']?)(?:true|false|yes|no|on|off|none|null|include|omit|[01])(?P=quote){_END}"""
_SECRET_HINTS = (
    "token",
    "secret",
    "passw",
    "passph",
    "key",
    "credential",
    "_pat=",
    "pass=",
    "pwd=",
    *(gap + name for gap in "_-" for name in ("pass", "pwd", "auth")),
)
_SECRET_NAME = (
    r"(?:token|secret|password|passwd|passphrase|credentials?|[_-](?:pass|pwd|auth)"
    r"|(?:api|access|secret|private|signing|encryption|license|master|auth|account)[_-]?key"
    r"|(?-i:(?<!SORT)(?<!CACHE)(?<!PRIMARY)(?<!PARTITION)_KEY|_PAT\b|\bPASS\b|\bPwd\b))"
)
# SECRET_KEY_BASE holds a secret, and PASSWORD_FILE does not.
_NAME_ENDING = r"(?:\d|_(?!file|path|dir|name|type|limit|length|count|expir|ttl)\w{1,20})?"
_TOKENS = {
    "gh": r"gh[pousr]_[A-Za-z0-9]{16,255}",
    "github_pat_": r"github_pat_\w{16,255}",
    "glpat-": r"glpat-[\w-]{16,255}",
    "sk-": r"sk-(?=(?:ant|proj|live|test)-|[\w-]{0,32}(?:[A-Z]|\d\w{8}|\w{20}))[\w-]{16,255}",
    "k_": r"[srp]k_(?:live|test)_\w{10,255}",
    "whsec_": r"whsec_\w{16,255}",
    "xox": r"xox[a-z]-[\w-]{10,255}",
    "xapp-": r"xapp-\d-[\w-]{16,255}",
    "xai-": r"xai-[A-Za-z0-9]{40,255}",
    "gsk_": r"gsk_[A-Za-z0-9]{30,255}",
    "sbp_": r"sbp_[a-z0-9]{30,255}",
    "shpat_": r"shpat_\w{30,255}",
    "lin_api_": r"lin_api_\w{30,255}",
    "dckr_pat_": r"dckr_pat_[\w-]{20,255}",
    "gocspx-": r"GOCSPX-[\w-]{20,255}",
    "hvs.": r"hvs\.[\w-]{24,255}",
    "age-secret": r"AGE-SECRET-KEY-1\w{40,255}",
    "akia": r"AKIA[0-9A-Z]{16}",
    "asia": r"ASIA[0-9A-Z]{16}",
    "aiza": r"AIza[\w-]{30,255}",
    "ya29.": r"ya29\.[\w-]{20,2048}",
    "npm_": r"npm_[A-Za-z0-9]{30,255}",
    "pypi-": r"pypi-[\w-]{40,1024}",
    "hf_": r"hf_[A-Za-z0-9]{30,255}",
    "dop_v1_": r"dop_v1_\w{30,255}",
    "sg.": r"SG\.[\w-]{16,64}\.[\w-]{16,64}",
    "eyj": r"eyJ[\w-]{8,2048}\.[\w-]{8,8192}\.[\w-]{0,2048}",
}
_PROSE = (
    r"(?:a|after|always|an|and|argument|as|at|because|before|but|by|can|directly|does|every|explicitly|fails"
    r"|first|flag|for|from|has|header|here|if|in|instead|is|locally|must|needs|on|only|option|or|prefix"
    rf"|should|so|takes|the|there|to|unless|was|when|whenever|will|with|without|works){_END}"
)
_SWITCH_FLAG = r"(?:no|skip|disable|enable|require|use|with|without)-"
_UNBROKEN = r"(?=\S{0,32}(?:[a-z0-9]{12}|[0-9a-f]{8}))"  # Unlike a name made of words.
_LONG = r"""(?=["']?[A-Za-z0-9+/]{20})"""


def _made_up(length: int) -> str:
    """A value of this length or more that has a digit, and is no file name."""
    return rf"(?=[^\s`]{{0,64}}\d)(?=[^\s`]{{{length}}})(?![\w./-]{{1,200}}\.[a-z]{{1,4}}{_END}){_VALUE}"


_SECRET_RULES: tuple[tuple[tuple[str, ...], str, str], ...] = (
    (("private key",), r"(?s)-----BEGIN[A-Z ]{0,40}PRIVATE KEY.*?(?:-----END[A-Z ]{1,50}-----|\Z)", MASK),
    *(
        (
            ("ghp_", "gho_", "ghu_", "ghs_", "ghr_") if hint == "gh" else (hint,),
            rf"(?<![A-Za-z0-9]){shape}",
            MASK,
        )
        for hint, shape in _TOKENS.items()
    ),
    (("://",), r"(?P<lead>://[^\s/:@]{0,256}:)(?![$<{]|\d{1,5}[?#])[^\s/]{1,512}(?=@)", _KEEP_LEAD),
    # A password with a slash in it, which a port does not come before.
    (
        ("://",),
        r"(?P<lead>://[\w.-]{1,64}:)(?![$<{\[/]|[\d.]{1,8}[/?#])[^\s@]{1,128}(?<!/)(?=@\w)",
        _KEEP_LEAD,
    ),
    (("://",), r"(?P<lead>://)[\w-]{20,512}(?=@)", _KEEP_LEAD),
    (("hooks.slack", "/webhooks/"), r"(?P<lead>hooks\.slack\.com/|/api/webhooks/)[\w/-]{16,256}", _KEEP_LEAD),
    (
        ("authorization",),
        rf"(?i)(?P<lead>authorization[\"']?:\s{{0,4}}[\"']?(?:bearer|basic|token) )(?!{_PROSE}){_VALUE}",
        _KEEP_LEAD,
    ),
    (
        ("authorization",),
        rf"(?i)(?P<lead>authorization[\"']?: ?)(?:{_LONG}{_VALUE}|{_made_up(7)})",
        _KEEP_LEAD,
    ),
    (("bearer ",), r"(?i)(?P<lead>bearer )(?=[\w.~+/=-]{0,64}\d|\w{20})[\w.~+/=-]{8,4096}", _KEEP_LEAD),
    (("cookie:",), r"(?i)(?P<lead>cookie: ?)[\w-]{1,64}=[^\n\"']{1,4096}", _KEEP_LEAD),
    (_SECRET_HINTS, rf"(?i)(?P<lead>{_SECRET_NAME}{_NAME_ENDING}=)(?!=|{_SWITCH}){_VALUE}", _KEEP_LEAD),
    (_SECRET_HINTS, rf"(?i)(?P<lead>\bkey=){_UNBROKEN}{_made_up(16)}", _KEEP_LEAD),
    (
        _SECRET_HINTS,
        rf"(?i)(?P<lead>--(?!{_SWITCH_FLAG})[\w-]{{0,40}}{_SECRET_NAME} ++)(?!-|id=|{_PROSE}){_VALUE}",
        _KEEP_LEAD,
    ),
    # After a colon or in a sentence, a value must look made up: "Unexpected token: here" is prose.
    (_SECRET_HINTS, rf"(?i)(?P<lead>{_SECRET_NAME}[\"']? ?[:=]\s{{0,16}}){_made_up(6)}", _KEEP_LEAD),
    (
        _SECRET_HINTS,
        rf"(?i)(?P<lead>{_SECRET_NAME}[\"']? ?[:=] {{0,4}})(?:{_LONG}|(?=[\"'][\w+/-]{{16}})){_VALUE}",
        _KEEP_LEAD,
    ),
    (
        _SECRET_HINTS,
        rf"(?i)(?P<lead>(?:{_SECRET_NAME}|\bkey)(?: is)? ){_UNBROKEN}{_made_up(16)}",
        _KEEP_LEAD,
    ),
    (("passw",), rf"(?i)(?P<lead>passw(?:or)?d(?: is)? ){_made_up(7)}", _KEEP_LEAD),
    (("passw",), rf"(?i)(?P<lead>passw(?:or)?d[\"']? ?[:=] {{0,4}})(?=[\"']){_VALUE}", _KEEP_LEAD),
    (("passw",), r"(?im)(?P<lead>password ?[:=] {1,4})[a-z]{7,64}$", _KEEP_LEAD),
    (
        ("passw", "identified by"),
        rf"(?P<lead>(?:PASSWORD|(?i:identified by|with password)) )(?='){_VALUE}",
        _KEEP_LEAD,
    ),
    (
        ("-stdin", "sudo -s", "--with-token"),
        rf"(?P<lead>echo (?:-n )?){_VALUE}(?= ?\|[^\n|;&]{{0,200}}(?:password-stdin|sudo -S|--with-token))",
        _KEEP_LEAD,
    ),
    ((" pass:",), rf"(?P<lead>-pass(?:in|out)? pass:){_VALUE}", _KEEP_LEAD),
    (("sig",), r"(?i)(?P<lead>[?&][\w-]{0,20}sig(?:nature)?=)[\w%+/=-]{8,1024}", _KEEP_LEAD),
    (("curl",), rf"(?P<lead>\s(?:-u ?|--user[ =])(?!\d+:\d)[\"']?[^\s:]{{1,128}}:){_VALUE}", _KEEP_LEAD),
    (
        ("mysql", "mariadb"),
        rf"(?P<lead>(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p)(?!\d+:\d|ort\b){_VALUE}",
        _KEEP_LEAD,
    ),
    (
        ("sshpass", "login", "mongosh"),
        rf"(?P<lead>(?:sshpass| login|mongosh)(?= )[^\n|;&]{{0,200}}?(?<!mkdir) -p *+)"
        rf"(?!(?:ssh|https){_END}){_VALUE}",
        _KEEP_LEAD,
    ),
    (("sqlcmd",), rf"(?P<lead>sqlcmd[^\n|;&]{{0,200}}? -P +){_VALUE}", _KEEP_LEAD),
    (("redis-cli",), rf"(?P<lead>redis-cli[^\n|;&]{{0,200}}? -a +){_VALUE}", _KEEP_LEAD),
    (("arn:", "aws", "account"), r"(?<![\w-])\d{12}(?![\w-])", MASK),
    (
        ("account", "subscription", "tenant"),
        r"(?i)(?P<lead>(?:account|subscription|tenant)s?(?:[_-]?id)?[\"']?[ =:/]{1,3}[\"']?)"
        r"[0-9a-f-]{12,40}\b",
        _KEEP_LEAD,
    ),
)
_HOME_RULES: tuple[tuple[tuple[str, ...], str, str], ...] = (
    (("users",), r"(?i)(?:\b[a-z]:|(?:/mnt)?/[a-z])[\\/]{1,2}Users[\\/]{1,2}[^\\/\s\"'`:;]{1,64}", "~"),
    (("/users/", "/home/"), r"(?<![\w.~)}-])/(?:Users|home)/[^/\s\"'`:;,)*]{1,64}", "~"),
    (("/root/",), r"(?<![\w.~)}*-])/root(?=/)", "~"),
    # A home path as the client flattens it into a folder name.
    (("-users-", "-home-"), r"(?<=[/\\])(?:[A-Z]-)?-(?:Users|home)-[^-/\s]{1,64}", "-~"),
)


_HINTS = tuple({hint for hints, _, _ in _SECRET_RULES + _HOME_RULES for hint in hints})
_known_clean: set[str] = set()  # Field names, paths and session ids come by again and again.
_KNOWN_TEXTS, _KNOWN_CHARS = 20_000, 200


def scrub(text: str) -> str:
    if text in _known_clean:
        return text
    if "/" in text and (home := os.environ.get("HOME", "").rstrip("/")).count("/") > 1 and home in text:
        text = _without_home(text, home)
    clean = encodable(text)
    if any(map(clean.lower().__contains__, _HINTS)):
        clean = _apply(_HOME_RULES, _apply(_SECRET_RULES, clean))
    if clean == text and len(text) <= _KNOWN_CHARS and len(_known_clean) < _KNOWN_TEXTS:
        _known_clean.add(text)
    return clean


def _without_home(text: str, home: str) -> str:
    first, *rests = text.split(home)
    # /home/ann is no part of /home/anna.
    return first + "".join(
        [(home if rest[:1].isalnum() or rest[:1] in ("-", "_") else "~") + rest for rest in rests]
    )


def has_secret(text: str) -> bool:
    return _apply(_SECRET_RULES, text) != text


def scrub_all(value: Any) -> Any:
    """Every string in plain data."""
    if isinstance(value, str):
        return scrub(value)
    if isinstance(value, dict):
        return {scrub_all(key): item if type(item) is int else scrub_all(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [scrub_all(item) for item in value]
    return value


def _apply(rules: tuple[tuple[tuple[str, ...], str, str], ...], text: str) -> str:
    lowered = text.lower()
    has_value = " " in text or "=" in text or ":" in text  # A path or a field's name has none.
    for hints, pattern, replacement in rules:
        for hint in hints if has_value or hints is not _SECRET_HINTS else ():
            if hint in lowered:
                import re

                text = re.sub(pattern, replacement, text)
                break
    return text
