"""Finding hosts, addresses and absolute paths in prose.

Every pattern is anchored at the start of a token or bounded, so time is linear in the text.
"""

import ipaddress
import re
from collections.abc import Iterator

# `deploy.sh` is a file and `user.id` is code, though both end as a domain may. So a bare name is a
# host by these endings, and by any two letters that are not listed as ambiguous.
_DOMAIN_ENDINGS = frozenset(
    """com net org edu gov mil int biz io ai co dev app cloud tech xyz site online store shop blog page
    tools systems services network company digital agency studio solutions software technology works team
    space website host zone world live pro mobi club email global media center link top wiki news codes
    academy consulting engineering ventures finance health bank asia berlin london tokyo nyc aws google
    internal local localhost localdomain lan corp home intranet intra private priv svc cluster consul
    office vpn prod staging onion arpa example invalid test info""".split()  # noqa: SIM905
)
_AMBIGUOUS = frozenset(
    """md py js ts rs sh rb go cs cc hs ml mm pl pm ps so in am ac mk tf kt ex el fs vb gz xz bz db po mo jl
    nu bc sv gd hh ll cu ui id is to as at do if of on or no ok up os fn ip pk ls rm cd mv cp ms it
    nn fc pi tx rx ix eq pb pp pc hx ko rc
    log json yaml yml toml lock txt html css scss cfg conf ini env xml csv tsx jsx mjs cjs java cpp hpp php
    sql svg png jpg pdf zip tar whl jar exe dll bin out tmp bak snap vue swift jsonl proto""".split()  # noqa: SIM905
)
_COUNTRIES_AFTER_TWO_LABELS = ("cc", "sh", "rs", "pm", "pl", "it", "ms", "no")  # As in api.acme.rs.
_FILE_VARIANTS = ("test", "spec", "prod", "dev", "local")  # As in deploy.prod.sh.
_COUNTRIES_THAT_ARE_WORDS = ("id", "is", "in", "to", "so", "at", "am")  # In wiki.acme.is, not req.user.id.
_SERVICES = frozenset(
    """www wiki git gitlab ci jenkins jira confluence grafana kibana vault vpn nas mail smtp intranet
    pg prod staging""".split()  # noqa: SIM905
)
_NUMBERED_WORDS = ("port", "line", "timeout", "error", "code", "size", "limit", "sha256")  # timeout:5000
_ONLY_DOMAINS = ("com", "org", "gov", "edu", "internal", "corp", "lan")
_CODE_OWNERS = frozenset(
    """self this cls console logger logging log config settings env process window threading user app
    np pd os sys request req res django flask java system asp vb ctx props state url page router toast
    tracing scipy socket dockerfile makefile""".split()  # noqa: SIM905
)
_ROOT_FOLDERS = frozenset(
    """bin boot data dev etc home lib media mnt nix opt private proc root run sbin srv sys tmp usr var
    app code work workspace workspaces users volumes applications library projects repo src
    scratch nfs""".split()  # noqa: SIM905
)

# It ends with its path: a query, a fragment or the next item of a list may hold an address of its own.
_URL = re.compile(
    r"(?<![\w+.-])[a-zA-Z][\w+.-]{0,30}://([^\s/\\?#<>\"'`)]*)(?:(?!//)[^\s<>\"'`)\]?#,;|:])*+[?#]?"
)
_NAME = re.compile(r"(?<![\w-])(?<![\w-]\.)[\w-]+(?:\.[\w-]+)*(?::\d{2,5}\b)?")
_LOGIN = re.compile(
    r"(?i)(?:\b(?:ssh|scp|sftp|mosh|ping|telnet)|host(?:name)?:?|\s-h)[ =`]+([a-z][a-z_-]*+\d[\w-]*)"
)
_IPV4 = re.compile(r"(?<!\d)(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)")
_NAMED_AFTER_IP = re.compile(r"\b(?:ip|ec2)(?:-\d{1,3}){4}\b")
_COLONS = re.compile(r"(?<!\w)(?<!\w\[)[\da-fA-F]{0,4}(?::[\da-fA-F]{0,4}){2,7}(?!\w)")
_MAC = re.compile(r"(?i)\b[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}\b")
_REST = r"[^\s\"'`<>|,;)\]]"
_PATH = re.compile(
    rf"""(?<!\w)[a-zA-Z]:[\\/]{_REST}*                      # C:\dir
       | (?<![\w\\])\\{{2,4}}[\w?.$-]+\\{_REST}* | (?<![\w\\])\\\\\w[\w.$-]{{2,}}  # \\server\share
       | (?<![\w\\.%])\\\w[\w$-]{{2,}}\\\w{_REST}*          # \Users\name
       | (?<![\w:/])//[\w.$-]+/{_REST}*                     # //server/share
       | (?<![\w~])~(?:[a-zA-Z][\w.-]*)?[\\/]{_REST}+       # ~/dir, as the secret gate leaves a home path
       | (?:(?<![\w.~/*+#<)}}\]-])|(?<=\s-[a-zA-Z])|(?<=:-))/[\w.@$]{_REST}*  # /dir, and -I/dir
    """,
    re.VERBOSE,
)


def urls(text: str) -> Iterator[tuple[str, str]]:
    """Each URL with its host, which is empty for `file:///`."""
    for match in _URL.finditer(text):
        host = re.sub(r":\d*$", "", match[1].rpartition("@")[2].rstrip(".,;:!*]").lstrip("["))
        yield match[0], host.rstrip("]").lower()


def without_urls(text: str) -> str:
    return _URL.sub(" ", text)


def hosts(text: str) -> Iterator[str]:
    """Those that are written without a scheme."""
    for match in _NAME.finditer(text):
        if match[0].isalnum() and match[0].lower() != "localhost":
            continue
        name, _, port = match[0].partition(":")
        is_call = text.startswith("(", match.end())
        is_dotfile = name.startswith("env.") and text.endswith(".", 0, match.start())
        is_variable = name.startswith(("process.env.", "import.meta.env."))
        if not (is_call or is_dotfile or is_variable) and _is_host(name.strip("_-").lower(), port):
            yield name.strip("_-").lower()
    yield from _LOGIN.findall(text) + _NAMED_AFTER_IP.findall(text)


def ips(text: str) -> Iterator[str]:
    yield from (found for found in _IPV4.findall(text) if all(int(part) < 256 for part in found.split(".")))
    yield from (match[0] for match in _MAC.finditer(text))
    for found in _COLONS.findall(text):
        try:
            ipaddress.IPv6Address(found if found.endswith("::") else found.rstrip(":"))
        except ValueError:
            continue
        if any(map(str.isdigit, found)) or found.count(":") > 2:  # `Face::add` is a method.
            yield found


def absolute_paths(text: str) -> Iterator[str]:
    for match in _PATH.finditer(text):
        path = match[0].rstrip(".:!?")
        is_folder = path[1:] in _ROOT_FOLDERS or text.endswith(("cd ", "ls ", "-C ", "="), 0, match.start())
        is_slash_command = re.fullmatch(r"/[a-z][\w:-]*", path) and not is_folder
        # As in `a`/`b`/`c`, where the quote closes a word.
        is_alternative = re.fullmatch(r"\w[`\"']", text[max(0, match.start() - 2) : match.start()])
        if not is_slash_command and not (is_alternative and path[0] == "/"):
            yield path


def _is_host(name: str, port: str) -> bool:
    *labels, ending = name.split(".")
    has_port = len(port) > 3 or port in ("80", "443")  # Not `node:22`.
    if not labels:
        return name == "localhost" or (has_port and name[:1].isalpha() and not name.endswith(_NUMBERED_WORDS))
    if not ending.isalpha():
        return ending.startswith("xn--")
    if ending in _AMBIGUOUS:
        return len(labels) > 1 and _is_host_and_no_file(labels, ending)
    if len(labels) == 1 and labels[0] in _CODE_OWNERS and ending not in _ONLY_DOMAINS:
        return False
    is_machine = labels[0] in _SERVICES or bool(re.fullmatch(r"[a-z][a-z-]*\d+", labels[0]))  # db01.east.acme
    return ending in _DOMAIN_ENDINGS or len(ending) == 2 or has_port or (len(labels) > 1 and is_machine)


def _is_host_and_no_file(labels: list[str], ending: str) -> bool:
    if ending in _COUNTRIES_THAT_ARE_WORDS:
        return labels[0] in _SERVICES or labels[0] == "api"
    return labels[0] == "www" or (ending in _COUNTRIES_AFTER_TWO_LABELS and labels[-1] not in _FILE_VARIANTS)
