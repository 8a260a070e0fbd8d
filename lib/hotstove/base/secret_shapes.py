"""Finds secrets by their own shape, or by their place in an address, a header or a program's options."""

from __future__ import annotations

from hotstove.base.secret_values import compiled, value_at

_TOKENS = {
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{16,255}"),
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
    "sq0": r"sq0[a-z]{3}-[\w\\-]{22,255}",
    "akc": r"AKC[A-Za-z0-9]{10,255}",
    "-us": r"[0-9a-z]{32}-us\d{1,2}\b",
    ":aa": r"\d{8,10}:AA[\w-]{33}",
    "key-": r"key-[0-9a-f]{32}\b",
    "dapi": r"dapi[0-9a-f]{32}",
    "eyj": r"eyJ[\w-]{8,2048}\.[\w-]{8,8192}\.[\w-]{0,2048}",
}
# The programs for which a short option takes a password. For most others, -p is a port.
_OPTIONS = {
    ("mysql", "mariadb"): r"-p(?!\d+:\d|ort\b)",
    ("7z", "7za", "unrar"): r"-p",
    ("login", "mongosh", "mongodump", "mongorestore", "mongoimport", "mongoexport", "mongo", "cqlsh"): (
        r"(?<!mkdir )-p *+(?!(?:ssh|https)\b)"
    ),
    ("unlock-keychain", "create-keychain", "useradd", "usermod", "cypher-shell", "rabbitmqadmin"): r"-p +",
    ("sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool"): r"-P *+",
    ("redis-cli", "valkey-cli"): r"-a +",
    ("ldapsearch", "ldapadd", "ldapmodify", "ldapwhoami", "add-generic-password"): r"-w +",
    ("ssh-keygen",): r"-[NP] +",
    ("secret set",): r"(?:-b|--body)[ =]",
    ("smbclient",): r"""-U ?["']?[^\s%]{1,64}%""",
    ("htpasswd",): r"-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,200} ){1,2}(?=\S+ *(?:[\n|;&>`]|\Z))",
}
_USER = r"""(?!\d+:\d)["']?[^\s:]{1,128}:(?!//)"""
# What comes before a value, which may be quoted or be a reference.
_LEADS: dict[tuple[str, ...], str] = {
    **{
        programs: rf"\b(?:{'|'.join(programs)})(?:dump|admin|\.exe)?(?= )[^\n|;&]{{0,200}}? {option}"
        for programs, option in _OPTIONS.items()
    },
    ("sshpass",): r"sshpass(?: -v)? -p *+",
    ("curl",): rf"\s(?:-[uU] ?|--(?:proxy-)?user[ =]){_USER}",
    ("http -a", "https -a", "--auth "): rf"\s(?:-a|--auth) {_USER}",
    ("authorization",): (
        r"""(?i:authorization\\?["']?\]? ?[:=,]\s{0,4}\\?["']?"""
        r"(?:(?:bearer|basic|token|apikey|bot|key) |(?=[\w+/=.-]{0,64}\d|[\w+/]{20})(?=[\w+/=.-]{7})))"
    ),
    ("bearer ",): r"(?i:bearer )(?=[\w.~+/=-]{8})(?=[\w.~+/=-]{0,64}\d|\w{20})",
    ("-bearer ",): r" --[\w-]{1,20}-bearer ",
    ("vault login",): r"vault login (?!-)",
    ("auth=(", "basicauth("): r"""(?:auth=|BasicAuth)\(["'][^"'\n]{1,64}["'], ?(?=["'])""",
    ("credentials:", "login:"): r"(?i:credentials|login):(?:\*\*)? \S{1,64} / ",
    ("identified ",): r"(?i:identified (?:with \w{1,40} )?by )(?=['\"])",
    ("-stdin", "sudo -s", "--with-token", "secret set", "secret put"): (
        r"(?:echo(?: -n)?|printf(?: '?%s'?)?) (?=(?:'[^'\n]{1,200}'|\"[^\"\n]{1,200}\"|[^\s|]{1,200}) ?\|"
        r"[^\n|;&]{0,200}"
        r"(?:password-stdin|sudo -S|--with-token|secret (?:set|put)))"
    ),
    ("chpasswd",): rf"echo {_USER}(?=[^\n|]{{1,200}}\|[^\n|;&]{{0,40}}chpasswd)",
    (" pass:",): r"-pass(?:in|out|word)? pass:",
    ("convertto-securestring",): r"(?i:ConvertTo-SecureString (?:-String )?)(?=['\"])",
}
# The secret is the group, or else the whole match.
_SHAPES: tuple[tuple[tuple[str, ...], str], ...] = (
    (("private key",), r"(?s)-----BEGIN[A-Z\d ]{0,40}PRIVATE KEY.*?(?:-----END[A-Z\d ]{1,50}-----|\Z)"),
    *(((hint,), rf"(?<![A-Za-z0-9]){shape}") for hint, shape in _TOKENS.items()),
    (
        ("://",),
        r"://[^\s/:@\"]{0,256}:(?!(?:\$\{?[A-Za-z_]+\}?|<[\w-]+>|\{+[\w.]+\}+)@|\d{1,5}[?#])([^\s/\"]{1,512})@",
    ),
    # A password with a slash in it, which a port does not come before.
    (("://",), r"://[\w.-]{1,64}:(?![$<{\[/]|[\d.]{1,8}[/?#])([^\s@]{1,128})(?<!/)@\w"),
    (("://",), r"://([\w-]{20,512})@"),
    (("@tcp(",), r"\w:(?![$<{%])([^\s:]{1,128})@tcp\("),
    (("hooks.slack", "/webhooks/"), r"(?:hooks\.slack\.com/|/api/webhooks/)([\w/-]{16,256})"),
    (("cookie:",), r"(?i)cookie: ?([\w.-]{1,64}=[^\n\"']{1,4096})"),
    (("sig",), r"(?i)[?&][\w-]{0,20}sig(?:nature)?=([\w%+/=-]{8,1024})"),
    (("$2a$", "$2b$", "$2y$"), r"\$2[aby]\$\d\d\$[\w./]{53}"),
    (("arn:", "aws", "account"), r"(?<![\w-])\d{12}(?![\w-])"),
    (
        ("account", "subscription", "tenant"),
        r"(?i)(?:account|subscription|tenant)s?(?:[_-]?id)?[\"']?[ =:/]{1,3}[\"']?([0-9a-f-]{12,40})\b",
    ),
)
_SHAPE_HINTS = frozenset([hint for hints, _ in _SHAPES for hint in hints])
_LEAD_HINTS = frozenset([hint for hints in _LEADS for hint in hints])
HINTS = _SHAPE_HINTS | _LEAD_HINTS


def shaped_spans(text: str, present: set[str]) -> list[tuple[int, int]]:
    """`present` has the HINTS that the text holds, in any case."""
    spans: list[tuple[int, int]] = []
    if not present.isdisjoint(_SHAPE_HINTS):
        for hints, pattern in _SHAPES:
            if not present.isdisjoint(hints):
                spans += [match.span(match.lastindex or 0) for match in compiled(pattern).finditer(text)]
    if (" " in text or ":" in text) and not present.isdisjoint(_LEAD_HINTS):
        for hints, lead in _LEADS.items():
            if not present.isdisjoint(hints):
                spans += _after(lead, text)
    return spans


def _after(lead: str, text: str) -> list[tuple[int, int]]:
    spans, at = [], 0
    while match := compiled(lead).search(text, at):
        at = match.end()
        if value := value_at(text, at):
            at = max(at, value.span[1])
            if value.is_literal() and not value.is_prose() and not value.text.startswith("--"):
                spans.append(value.span)
    return spans
