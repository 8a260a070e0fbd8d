import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove.base.project import Project
from hotstove.core.hook_event import HookEvent
from hotstove.core.lesson import Lesson, Match, Trigger
from hotstove.core.recall.compiler import compile_index, compile_match
from hotstove.core.recall.context import MatchContext
from hotstove.core.recall.index_file import Index
from hotstove.core.recall.matching import failing, keys_in
from hotstove.miner.recall import RULES

ROOT = "/srv/shop"


def holds(match, **fields):
    context = MatchContext(
        HookEvent(**{"name": "post-tool", "cwd": ROOT} | fields), Project(ROOT, "shop", "shop"), RULES
    )
    return not any(failing(compile_match(match), context))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push origin", True),
        ("cd x && git push", True),
        ("true | git  push", True),
        ("ls\ngit push", True),
        ("A=1 sudo /usr/bin/git push", True),
        ("git pushy", False),
        ("legit push", False),
        ("echo git push", False),
        ("git commit -m 'never; git push'", False),
        ("cat <<EOF\ngit push\nEOF", False),
    ],
)
def test_commands(command, expected):
    assert holds(Match(commands=["git push"]), command=command) is expected


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("migration", "Run the MIGRATIONS", True),
        ("test", "the latest", False),
        ("go", "good", False),
        ("go", "use Go.", True),
        ("--force", "push --force", True),
        ("drop table", "DROP\n  TABLE x", True),
        ("Миграция", "МИГРАЦИЯ базы", True),
        ("straße", "STRASSE", True),
        ("数据库", "请迁移数据库表", True),
        ("api", "调用API接口", True),
        ("배포", "지금 배포해줘", True),
        ("café", "CAFE\u0301", True),
    ],
)
def test_terms(term, text, expected):
    assert holds(Match(terms=[term]), text=text) is expected


def test_terms_are_not_found_in_a_commit_message_a_heredoc_or_the_output_of_a_success():
    match = Match(terms=["deploy"])
    assert holds(match, command="make deploy")
    assert holds(match, command="make", output="deploy failed", failed=True)
    assert not holds(match, command="make", output="deploy")
    assert not holds(match, command="git commit -m 'deploy'")
    assert not holds(match, command="cat > x <<EOF\ndeploy\nEOF")


def test_paths_are_relative_to_the_project():
    match = Match(paths=["db/*.sql"])
    assert holds(match, paths=(f"{ROOT}/db/a.sql",))
    assert holds(match, command="cat a.sql", cwd=f"{ROOT}/db")
    assert holds(match, command="cd db && cat a.sql", cwd=f"{ROOT}/db")
    assert not holds(Match(paths=["*.sql"]), paths=("/srv/other/a.sql",))


def test_categories_are_anded_and_values_are_ored():
    match = Match(tools=["edit", "Write"], paths=["*.sql", "*.ddl"], errors=True)
    assert holds(match, tool="Edit", paths=("a.ddl",), failed=True)
    assert not holds(match, tool="Edit", paths=("a.ddl",))
    assert not holds(match, tool="Read", paths=("a.ddl",), failed=True)
    assert not holds(match, tool="Write", paths=("a.py",), failed=True)


def joined(parts, separators, most):
    pairs = st.lists(
        st.tuples(st.sampled_from(separators), st.sampled_from(parts)), min_size=1, max_size=most
    )
    return pairs.map(lambda chosen: "".join(gap + part for gap, part in chosen)[len(chosen[0][0]) :])


WORDS = [
    "git",
    "push",
    "Go",
    "v2",
    "--x",
    "数据",
    "Größe",
    "İş",
    "internationalisations",
    "sudo",
    "+",
    "é",
    "ﬁ",
]
texts = joined(WORDS, [" ", "", "-", " && ", "'"], 5)
globs = joined(["*", "**", "src", "*.py", "a.*", "[as]rc", "*.[p]y", "a.py", "{a,b}.py", "."], ["/"], 3)
files = joined(["src", "a.py", "b.py", "py", ".py"], ["/"], 3)
matches = st.builds(
    Match,
    terms=st.lists(joined(WORDS, [" ", "", "-"], 2), max_size=2),
    commands=st.lists(joined(WORDS[:3], [" "], 7), max_size=1),
    paths=st.lists(globs, max_size=1),
    tools=st.lists(st.sampled_from(["Bash", "Read"]), max_size=1),
    errors=st.booleans(),
)
single = st.one_of(
    st.builds(Match, terms=st.lists(joined(WORDS, [" ", "", "-"], 2), min_size=1, max_size=2)),
    st.builds(Match, paths=st.lists(globs, min_size=1, max_size=2)),
    st.builds(Match, commands=st.lists(joined(WORDS[:3], [" "], 2), min_size=1, max_size=2)),
)
calls = st.builds(
    HookEvent,
    name=st.just("post-tool"),
    tool=st.sampled_from(["Bash", "Read"]),
    command=st.just("") | texts | joined(WORDS[:3], [" ", " ", "; "], 8),
    text=texts,
    paths=st.tuples(files),
    failed=st.booleans(),
)
prompts = st.builds(HookEvent, name=st.sampled_from(["prompt-submit", "session-start"]), text=texts)


@settings(max_examples=200)
@given(st.lists(matches | single, min_size=8, max_size=16), st.lists(calls | prompts, min_size=4, max_size=8))
def test_the_index_finds_exactly_what_trying_every_lesson_finds(drawn, moments):
    on = ["session-start", "prompt-submit", "post-tool"]
    lessons = [
        Lesson(id=str(n), text="x", trigger=Trigger(on=on, match=each)) for n, each in enumerate(drawn)
    ]
    index = Index(
        io.BytesIO(
            compile_index(lessons, dict.fromkeys(("stamp", "settings", "callbacks", "facts", "problem")))
        )
    )
    for event in moments:
        context = MatchContext(event, Project(ROOT, "shop", "shop"), RULES)
        candidates = index.candidates(event.name, keys_in(context, index.families(event.name)))
        plain = {each.id for each in lessons if not any(failing(compile_match(each.trigger.match), context))}
        assert {each["id"] for each in candidates if not any(failing(each["match"], context))} == plain
