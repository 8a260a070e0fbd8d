"""All our SQL must run on the oldest SQLite that we allow. CI also runs tests on an old one."""

import ast
import re
from pathlib import Path

import pytest

import hotstove
from hotstove.core.storage import sqlite_support
from tests.support import mistake

LIBRARY = Path(hotstove.__path__[0])
FOR_POSTGRES = {LIBRARY / "features/sync" / name for name in ("connection.py", "server.py", "server.sql")}
STATEMENT = r"\b(SELECT|INSERT|REPLACE INTO|UPDATE|DELETE FROM|CREATE|ALTER|PRAGMA)\b"
FUNCTIONS = """iif if substring sign format unixepoch timediff unhex octet_length concat concat_ws string_agg
    unistr unistr_quote json_pretty json_error_position jsonb\\w* ceil ceiling floor trunc exp ln
    log log2 log10 pow power sqrt mod pi a?(sin|cos|tan)h? atan2 degrees radians median percentile\\w*"""
# From SQLite's release history, each with an example. They are matched with parentheses emptied, too.
NEWER = {
    r"\bRETURNING\b": "DELETE FROM t RETURNING a",
    r"\bON CONFLICT DO UPDATE\b": "INSERT INTO t VALUES (1) ON CONFLICT DO UPDATE SET a = 1",
    r"\bON CONFLICT ?\(.*\bON CONFLICT\b": "... ON CONFLICT (a) DO NOTHING ON CONFLICT (b) DO NOTHING",
    r"^[^(]*\bUPDATE \S+ (AS \w+ )?SET ([^(]|\(\))* FROM\b": "UPDATE t SET a = max(b, (c)) FROM u",
    r"\bALTER TABLE \S+ (DROP|ALTER)\b": "ALTER TABLE t DROP a",
    r"\bMATERIALIZED\b": "WITH u AS MATERIALIZED (SELECT 1) SELECT 1",
    r"(\)|ROWID,) ?STRICT\b": "CREATE TABLE t (a INT) STRICT",
    r"->>|-> ?['?]": "SELECT a ->> '$.b' FROM t",
    r"\b(RIGHT|FULL) (OUTER )?JOIN\b": "SELECT 1 FROM t FULL JOIN u",
    r"\bIS (NOT )?DISTINCT FROM\b": "SELECT a IS DISTINCT FROM b",
    r"^SELECT ((?!GROUP BY).)* FROM ((?!GROUP BY).)* HAVING\b": "SELECT count(*) FROM t HAVING 1",
    r"\b(group_concat|json_group_\w+)\(([^()]|\(\))* ORDER BY\b": "SELECT group_concat(a ORDER BY b)",
    r"\b(sqlite_(temp_)?schema|(pragma_)?table_list|analysis_limit)\b": "SELECT 1 FROM sqlite_schema",
    r"\b(trigram|contentless_delete|secure-delete)\b": "... USING fts5(a, tokenize=trigram)",
    r"'(subsec|auto|julianday|ceiling|floor)'\)": "SELECT time('now', 'subsec')",
    r"[=<>(,] ?\d+_\d|LIMIT \d+_\d": "SELECT 1 LIMIT 1_000",
    rf"(?<![\w.])({'|'.join(FUNCTIONS.split())})\(": "SELECT iif(a, 1, 2)",
}


def newer_syntax(sql):
    found = set()
    for statement in re.sub(r"--.*", "", sql).split(";"):
        text, emptied = "", " ".join(statement.split())
        while emptied != text:
            text, emptied = emptied, re.sub(r"\((?:[^()]|\(\))+?\)", "()", emptied)
            found |= {pattern for pattern in NEWER if re.search(pattern, text, re.IGNORECASE)}
    return found


def texts(source):
    """Every string of a module that has SQL, since a statement may be built from parts. Not docstrings."""
    nodes = list(ast.walk(ast.parse(source)))
    skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    found = []
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            found.append(
                "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            found.append(node.value)
    return found if any(re.search(STATEMENT, text) for text in found) else []


def test_no_sql_is_newer_than_the_oldest_sqlite():
    sql = {path: texts(path.read_text()) for path in LIBRARY.rglob("*.py")}
    sql |= {path: [path.read_text()] for path in LIBRARY.rglob("*.sql")}
    assert sum(map(bool, sql.values())) > 20 and sql.keys() >= FOR_POSTGRES
    found = [
        (str(path.relative_to(LIBRARY)), text)
        for path in sql.keys() - FOR_POSTGRES
        for text in sql[path]
        if newer_syntax(text)
    ]
    assert found == []


@pytest.mark.parametrize(("pattern", "example"), NEWER.items())
def test_each_rule_finds_its_example_in_source(pattern, example):
    source = f'TABLE = "SELECT 1"\nsql = f"{example} {{rest}}"'
    assert any(pattern in newer_syntax(text) for text in texts(source))


def test_older_forms_that_look_alike_pass():
    assert not newer_syntax(
        "UPDATE t SET a = (SELECT max(b) FROM u) WHERE c IN (SELECT d FROM v);"
        "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING; SELECT a FROM t GROUP BY a HAVING count(*) > 1"
    )


@pytest.fixture(params=["is too old", "lacks FTS5"])
def spoil(request, monkeypatch):
    """`spoil()` makes the library look unfit, and returns what must be said of it."""

    def run():
        if request.param == "is too old":
            monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 30, 1))
        else:
            monkeypatch.setitem(sqlite_support._TRIALS, "FTS5", "SELECT not_built_in()")
        sqlite_support._missing.cache_clear()
        return request.param

    yield run
    sqlite_support._missing.cache_clear()


def test_install_refuses_an_unfit_sqlite_and_changes_nothing(cli, home, spoil):
    cause = spoil()
    error = cli("install", code=1).stderr
    assert cause in error and "3.31 or later" in error and "uv python install" in error
    assert not (home / ".claude").exists()


def test_commands_name_an_unfit_sqlite_and_repair_keeps_the_history(cli, project, store, spoil):
    mistake(project)
    cli("learn", "--yes")
    history = Path(store.folder.file("history.db"))
    before, cause = history.read_bytes(), spoil()
    assert cause in cli("learn", code=1).stderr
    checks = cli("doctor", "--repair", "--json", code=1).json["checks"]
    assert [(each["name"], each["state"]) for each in checks if cause in each["detail"]] == [
        ("sqlite", "fail")
    ]
    assert history.read_bytes() == before
