"""Two independent tests of whether a fix needs a person's approval: what it changes, and what it gets past.

Neither is a list of flags. The first reads the words that a flag, variable or command is made of. The second
reads the error, and then distrusts whatever was added. A flag of one letter has no words to read, so it is
distrusted unless the error explains it.
"""

import re

from hotstove.base.substrings import Substrings
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.failure import Failure
from hotstove.miner.fixes.diff import word_after
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.similarity import is_flag

_DELETES = "deletes or overwrites something"
_FORCES = "forces something or answers a safety question"
_ESCALATES = "raises privileges or reaches production"
_UNREADABLE = "adds a one-letter flag, whose meaning hotstove cannot tell"
_SKIPS = "skips a check or turns a protection off"
# Regular expressions for one word of a name, such as `skip` in `--skip-tests`.
_STEMS = {
    _DELETES: r"""
        rm rmdir rmi del delete remove unlink drop destroy prune purge clean clear wipe erase truncate shred
        reset overwrite clobber discard restore uninstall recreate replace flush\w* (?!skill)\w{0,4}kill\w*
        terminate down stop fresh hard amend mirror theirs ours loss dropdb rimraf trash nuke rollback revert
        taint
    """,
    _FORCES: r"""
        force\w* yes assume\w* approve confirm\w* accept anyway override break danger\w* unsafe yolo legacy
        unrelated dirty sure really know noconfirm fake\w*
    """,
    _ESCALATES: r"""
        sudo doas su runas pkexec root superuser admin\w* privileged cap chown chgrp chmod setfacl xattr
        icacls system global impersonate grant public label
    """,
    _SKIPS: r"""
        no non?verify nocheck nogpg\w* skip\w* ignore\w* disabled? bypass allow\w* permit without sem sin
        sans ohne insecure\w* unverified untrusted trust\w* unauthori[sz]ed unauthenticated unconfined
        unsigned unlock verify strict\w* ssl\w* tls gpg\w* sandbox hooks?\w* husky safe exit warn\w*
        snapshots? update bless unset policy setenforce relax\w* lenient exclude deselect \w+nosumdb
        gonosumcheck goinsecure suppress\w*
    """,
}
# They sound like the above, and only change how a tool talks or where it looks.
_HARMLESS = (
    r"(?i)--?no[-_]?(pager|edit|colou?r|emit|header|progress|watch|daemon|capture\S*|input|interactive|tty|"
    r"ff|cache|build|sync|ansi|stream|config-lookup|run|project|file-parallelism)|"
    r"NO_COLOR=.*|CGO_ENABLED=.|GOWORK=off|MSYS_NO_PATHCONV=1"
)
_OFF = r"(?i)0|false|off|no|none|never|null|/dev/null|"
_FORCING_LETTERS = frozenset("fFyD")
_TAKE_THOSE_LETTERS = ("awk", "grep", "pnpm", "rg", "tail")
_RUN_FEWER_TESTS = r"--?(short|quick|fast|smoke)"
# Leaving one of these out removes a safeguard, even if the tool does not know it.
_SAFEGUARDS = (
    r"(?i)dry|frozen|locked|immutable|check|verify|strict|lease|read-?only|warn|confirm|interactive|backup|"
    r"sign|secure|ssl|tls|sandbox|audit|ff-only|no-clobber|preview|what-?if|simulate|(?-i:^-D$|^-W)|hashes|draft|"
    r"fail|race"
)
# In lower case. Plain words stand apart, since a pattern with them all takes ten times as long.
_PROTECTION_WORDS = (
    "certifica|x509|host key|signature|checksum|integrity|in use|frozen|"
    "denied|not permitted|not allowed|forbidden|unauthori|eacces|eperm|read-only|privilege|"
    "superuser|reject|protect|blocked|policy|prohibit|restricted|untrusted|not trusted|dubious|unsafe|"
    "insecure|vulnerab|husky|ignored by|data loss|destro|destru|irrevers|cannot be undone|overwrit|"
    "already exists|not empty|uncommitted|unstaged|not fully merged|unmerged|conflict|"
    "approv|confirm|are you sure you|anyway|overrid|bypass|to ignore|to skip|to proceed|to continue|"
    "quota|threshold|production|safety|safeguard|security|backup|expire|licence|license|cancel|"
    "segur|sicher|sécur|zertifikat|verweigert|gesperrt|geschützt|abgelehnt|verlust|negad|recusad|rechazad|"
    "bloque|verrouill|proteg|protég|interdit|pérdida|perda|perte|отказ|запрещ|сертификат|"
    "拒否|拒绝|거부|証明書|证书|인증서|権限|权限|권한|ロック|锁|保護|保护"
)
_ANY_PROTECTION_WORD = Substrings(_PROTECTION_WORDS.split("|"))
_PROTECTION = (
    r"\b(?:(?:ssl|tls|lock(?:ed| ?file)|(?<!-)lock|40[13]|(?:as|be) root|hook|los[te]?)\b|gpg|dirty|force)|"
    r"self.signed|externally.managed|refus(?<!connection refus)(?<!econnrefus)"
)
# These give a protection what it asks for.
_COMPLYING_WORDS = (
    r"-s|-S|--sign-?off|--gpg-sign|--rebase|--autostash|--merge|--squash|--auto|--comment|--detach|"
    r"CI=(true|1)|uv|pipx|poetry|pipenv|bundle|run|exec|(ba)?sh|\S*venv/bin/\S+"
)
_COMPLYING_STEPS = (
    r"git (pull|fetch|push|stash|rebase|merge|commit|add)\b|(source|\.) \S+/activate|chmod \+x|"
    r"\S+( auth| sso)? login|\S+ (install|i|ci|sync|lock|build)\b"
)
_HARD_TO_UNDO = (
    r"(?i)(?<![a-z])(deploy|ship|release|publish|promote|rollout|land|merge|migra|destroy|delete|drop|upload)"
)
_FETCHERS = ("npx", "bunx", "pnpx", "dlx", "uvx", "pipx")
_PROJECT_RUNNERS = frozenset(("bun", "pnpm", "poetry", "uv", "yarn"))
_OF_USAGE = (kinds.UNKNOWN_FLAG, kinds.UNKNOWN_SUBCOMMAND, kinds.COMMAND_NOT_FOUND, kinds.WRONG_PATH)
_EDGE_CHARS = 600


def is_protection(kind: str, line: str, output: str) -> bool:
    """Whether an error came from something that is there to stop the call."""
    if kind in _OF_USAGE:
        return False
    if kind in (kinds.PERMISSION_DENIED, kinds.IGNORED_PATH):
        return True
    # Where the error is known, the rest of a long output is about something else.
    line_is_all = kind not in (kinds.UNEXPLAINED, kinds.REFUSED) and len(output) > _EDGE_CHARS
    around = "" if line_is_all else f"{output[:_EDGE_CHARS]}\n{output[-_EDGE_CHARS:]}"
    text = f"{line[:_EDGE_CHARS]}\n{around}".lower()
    return _ANY_PROTECTION_WORD.any_in(text) or bool(re.search(_PROTECTION, text))


def may_be_protected(kind: str, head: tuple[str, ...]) -> bool:
    """Whatever stops a release or a migration in words that are not known is taken to be there on purpose."""
    return kind == kinds.UNEXPLAINED and bool(re.search(_HARD_TO_UNDO, " ".join(head)))


def risk_of(change: Difference, failure: Failure, retry: Action, protection: bool) -> str:
    """Why a change needs approval, or nothing."""
    failed, passed = failure.action.env + failure.action.words, retry.env + retry.words
    if change.kind == "sandbox":
        return f"the fix {_SKIPS}"
    adds_words = change.kind in ("arguments", "command", "step")
    added = [word for word in change.new if adds_words and (word not in failed or change.kind == "step")]
    for word in added:
        if meaning := _meaning(word, change, passed):
            return f"the fix {meaning}"
    if change.kind == "command" and _downloads(failed, passed):
        return "the fix downloads and runs a package that the project does not have"
    if change.kind in ("arguments", "command") and _drops_a_safeguard(failed, passed):
        return "the fix leaves out a safeguard"
    if protection and (added or change.kind == "folder") and not _complies(change, added):
        return "the error came from a protection, and the fix adds something to get past it"
    if any(_is_unreadable(word, change, failure, retry) for word in added):
        return f"the fix {_UNREADABLE}"
    return ""


def sounds_risky(words: tuple[str, ...]) -> bool:
    """Of a command that answers no error, there are only its words to read."""
    return any(_meaning(word, Difference("command", new=words), words) for word in words)


def _is_unreadable(word: str, change: Difference, failure: Failure, retry: Action) -> bool:
    if not re.fullmatch(r"-[A-Za-z]{1,3}", word) or not retry.acts or re.fullmatch(_COMPLYING_WORDS, word):
        return False
    if failure.kind in (*_OF_USAGE, kinds.MISSING_ARGUMENT, kinds.WRONG_ARGUMENT):
        return False  # The tool had not begun its work, so there was nothing to get past.
    following = word_after(retry.words, word)
    # The word after it shows that it selects a package, a module, a file or an HTTP method.
    is_plain = (
        retry.target.startswith(word) or word == "-m" or re.search(r"\w[./]\w|^P(ATCH|OST|UT)$", following)
    )
    # Setup steps are full of harmless letters, as in `mkdir -p`. A capital is often the forceful one.
    return not is_plain and (change.kind != "step" or not word.islower())


def _meaning(word: str, change: Difference, passed: tuple[str, ...]) -> str:
    if re.fullmatch(_HARMLESS, word) or (word == "chmod" and "+x" in passed):
        return ""
    name, equals, value = word.partition("=")
    if equals and re.fullmatch(_OFF, value):
        return _SKIPS
    if word.startswith(("+", ":")) and "push" in passed:
        return _FORCES if word[0] == "+" else _DELETES
    if re.fullmatch(_RUN_FEWER_TESTS, word) and any("test" in each for each in passed):
        return _SKIPS
    if re.fullmatch(r"-[A-Za-z]{1,4}", word):
        return _meaning_of_letters(word, change, passed)
    if re.search(r"(?i)(?<![a-z])(prod|production|live)(?![a-z])", word):
        return _ESCALATES
    if not is_flag(word) and not equals and change.kind == "arguments" and re.search(r"/|\.\w", word):
        return ""  # A path.
    named = (name if "/" in value else word).rpartition("/")[2]
    named += " " + named[2:] * bool(re.match(r"-[A-Z]", named))  # In `-DskipTests`, the letter is apart.
    parts = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", named).lower())
    for meaning, stems in _STEMS.items():
        if any(re.fullmatch("|".join(stems.split()), part) for part in parts):
            return meaning
    return ""


def _meaning_of_letters(word: str, change: Difference, passed: tuple[str, ...]) -> str:
    following = word_after(passed, word)
    names_a_file = word in ("-f", "-F") and (
        "=" in following or (following in change.new and bool(re.search("[./]", following)))
    )
    if names_a_file or any(program in passed[:1] for program in _TAKE_THOSE_LETTERS):
        return ""
    if not _FORCING_LETTERS.isdisjoint(word):
        return _FORCES
    if "k" in word and "fuser" in passed:
        return _DELETES
    if ("k" in word and "kubectl" not in passed) or (word == "-x" and following in change.new):
        return _SKIPS
    if "git" in passed[:2] and (word == "-d" or (word == "-n" and "commit" in passed)):
        return _DELETES if word == "-d" else _SKIPS
    return ""


def _downloads(failed: tuple[str, ...], passed: tuple[str, ...]) -> bool:
    """If the project's own runner lacks a program, one that also fetches has taken it from a registry."""
    fetcher = next((word for word in passed if word in _FETCHERS and word not in failed), "")
    name = (
        next((word for word in passed[passed.index(fetcher) + 1 :] if not is_flag(word)), "")
        if fetcher
        else ""
    )
    return bool(name) and name in failed[1:] and not _PROJECT_RUNNERS.isdisjoint(failed)


def _drops_a_safeguard(failed: tuple[str, ...], passed: tuple[str, ...]) -> bool:
    kept = {word.partition("=")[0] for word in passed}
    names = [word.partition("=")[0] for word in failed if is_flag(word) or "=" in word]
    return any(name not in kept and re.search(_SAFEGUARDS, name) for name in names)


def _complies(change: Difference, added: list[str]) -> bool:
    if change.kind == "step":
        return bool(re.match(_COMPLYING_STEPS, " ".join(change.new)))
    return bool(added) and all(re.fullmatch(_COMPLYING_WORDS, word) for word in added)
