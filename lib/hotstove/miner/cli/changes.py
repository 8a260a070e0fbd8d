"""How a later step differs from the one that failed."""

from collections.abc import Sequence
from itertools import pairwise

from hotstove.miner.cli.records import Form, PendingFailure, Run
from hotstove.miner.shell import signs
from hotstove.shell.commands import program_name
from hotstove.shell.programs import word_set
from hotstove.shell.steps import MESSAGE, marks

# These get past a check instead of meeting it. No lesson recommends them.
_BYPASSES = word_set(
    "--no-verify --no-gpg-sign --admin --insecure --force-with-lease --hard --allow-dirty "
    "--dangerously-skip-permissions commit.gpgsign core.hooksPath HUSKY SKIP LEFTHOOK 777"
)
# These make a failing check pass by running less of it, by editing, or by saying less.
EVASIONS = word_set(
    "-C -k -m -t -x -q -s -v -vv -run -skip -short -count --skip --ignore --exclude --deselect --filter "
    "--grep --fix --write --unsafe --unsafe-fixes -u --update --update-snapshots --snapshot-update "
    "--passWithNoTests --testNamePattern --testPathPattern --lf --tb --quiet --verbose --check --dry-run "
    "--no-run --lib --test --collect-only --co -list --list --help -h --nocapture --allow-empty "
    "--continue --abort --updateSnapshot --bin --doc --exact --no-fail-fast -update --amend --watch"
)
SELF_BUILDING = ("cargo", "go")  # Their tests compile what they need.
_TASK_RUNNERS = ("just", "make", "mise", "task")
# The same words always fail the same way, so one success with them shows that things have changed.
_REPEATABLE = (signs.UNKNOWN_FLAG, signs.UNKNOWN_SUBCOMMAND, signs.COMMAND_NOT_FOUND)


def only_in(words: Sequence[str], others: Sequence[str]) -> list[str]:
    return [word for word in words if word not in others and word != MESSAGE]


def is_flag(word: str) -> bool:
    toolchain = word.startswith("+") and word[1:].isalpha() and len(word) > 4  # `cargo +nightly`
    return toolchain or (word.startswith("-") and len(word) > 1)


def flags(words: Sequence[str]) -> list[str]:
    return [word for word in words if is_flag(word)]


def operands(run: Run) -> list[str]:
    return [word for word in run.argv[1:] if not is_flag(word) and word not in run.head]


def with_values(run: Run, chosen: Sequence[str], known: Sequence[str]) -> list[str]:
    """The chosen flags of a step, each with the new word that follows it if that looks like its value."""
    words = []
    for before, word in zip(("", *run.argv), run.argv, strict=False):
        value = before in chosen and "=" not in before and word not in known and word not in run.head
        if word in chosen or (value and not is_flag(word) and (_takes_paths(before) or "/" not in word)):
            words.append(word)
    return list(dict.fromkeys(words))


def _takes_paths(flag: str) -> bool:
    return flag.startswith("--") or flag == "-p"


def likeness(first: Sequence[str], second: Sequence[str]) -> float:
    either = {*first, *second}
    return len({*first} & {*second}) / len(either) if either else 1.0


def akin(first: str, second: str) -> bool:
    """Whether two names look like spellings of one thing: `python3`, `test:unit`, `type-check`."""
    short, long = sorted(("".join(filter(str.isalnum, name)).lower() for name in (first, second)), key=len)
    mistyped = len(short) == len(long) > 4 and sum(map(str.__ne__, short, long)) == 1
    respelled = short in long or short[:4] == long[:4] or sorted(short) == sorted(long)
    return mistyped or (len(short) > 1 and respelled)


def same_ecosystem(failed: Run, run: Run) -> bool:
    """`cargo test` stands in for no other tool's tests, and nor does `go test`."""
    programs = {failed.program, run.program}
    return len(programs) == 1 or programs.isdisjoint(SELF_BUILDING) or not programs.isdisjoint(_TASK_RUNNERS)


def bypasses(slip: PendingFailure, run: Run) -> bool:
    added = marks(run.words) - marks(slip.run.words)
    if slip.kind == signs.UNKNOWN_FLAG:
        added = {mark for mark in added if not akin(mark, slip.word)}  # That one was meant all along.
    forced = run.program == "git" and not added.isdisjoint(("-f", "--force", "-D"))
    unchecked = (run.program == "curl" and "-k" in added) or ("commit" in run.head and "-n" in added)
    return (forced and "add" not in run.head) or unchecked or not added.isdisjoint(_BYPASSES)


def list_option(slip: PendingFailure) -> str:
    """The flag that was given the word at fault, alone or in a list."""
    pairs = pairwise(slip.run.argv)
    return next((flag for flag, value in pairs if is_flag(flag) and slip.word in value.split(",")), "")


def form(has: Sequence[str], lacks: Sequence[str] = ()) -> Form:
    names = [tuple(dict.fromkeys(word.partition("=")[0] for word in words)) for words in (has, lacks)]
    return Form(names[0][:8], tuple(name for name in names[1] if name and name not in names[0])[:8])


def failing_form(slip: PendingFailure, mended_by: Sequence[str] = ()) -> Form:
    if slip.kind not in _REPEATABLE or not slip.word:
        return Form()
    run = slip.run
    names = run.head if slip.kind == signs.UNKNOWN_FLAG else ()
    first = program_name(run.words[0].partition("=")[0])
    at = next((at for at, word in enumerate(run.words) if word.partition("=")[0] == slip.word), 0)
    # The same word further on means something else: `git -C` is not `git log -C`.
    placed = at and (slip.kind == signs.UNKNOWN_SUBCOMMAND or (at == 1 and len(run.head) > 1))
    word = f"{run.words[at - 1]} {slip.word}" if placed else slip.word
    return form(["^" + first, *[name for name in names if name in slip.cause.split()], word], mended_by)
