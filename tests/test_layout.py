"""Rules of the source tree that import-linter does not check."""

import ast
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import hotstove
import hotstove_installers
from hotstove.base.discovery import load, package_names

LIBRARY = Path(hotstove.__path__[0])
SOURCES = {
    path: ast.parse(path.read_text())
    for folder in (LIBRARY, Path(hotstove_installers.__path__[0]))
    for path in folder.rglob("*.py")
}


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("hotstove", cache_dir=None)


def nodes(kind):
    return [
        (path, node) for path, tree in SOURCES.items() for node in ast.walk(tree) if isinstance(node, kind)
    ]


def test_no_class_name_is_used_twice():
    names = Counter(node.name for _, node in nodes(ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_private_module_of_python_is_imported():
    imported = {alias.name for _, node in nodes(ast.Import) for alias in node.names}
    imported |= {node.module for _, node in nodes(ast.ImportFrom)}
    assert {name for name in imported & sys.stdlib_module_names if name[0] == "_"} <= {"__future__"}


def test_the_core_has_no_import_circle(graph):
    core = graph.find_descendants("hotstove.core")
    order = TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in core})
    assert set(order.static_order()) >= core


@pytest.mark.parametrize("feature", package_names("hotstove.features"))
def test_a_feature_names_the_features_that_it_imports(graph, feature):
    package = f"hotstove.features.{feature}"
    imported = {
        each
        for module in graph.find_descendants(package)
        for each in graph.find_modules_directly_imported_by(module)
    }
    others = {each.split(".")[2] for each in imported if each.startswith("hotstove.features.")} - {feature}
    assert others == set(getattr(load(package), "NEEDS", ()))


def test_each_table_is_used_by_one_module_of_its_owner():
    """The miner's own tables may be used anywhere in the miner."""
    owners = {
        table: path.parents[1]
        for path in LIBRARY.rglob("migrations/*.sql")
        for table in re.findall(
            r"(?:CREATE (?:VIRTUAL )?(?:TABLE|VIEW)|RENAME TO) (?:IF NOT EXISTS )?(\w+)", path.read_text()
        )
    }
    users = {}
    for path, node in nodes(ast.Constant):
        if (
            isinstance(node.value, str)
            and "migrations" not in path.parts
            and LIBRARY / "miner" not in path.parents
        ):
            for table in owners.keys() & set(re.findall(r"\b(?:FROM|JOIN|INTO|UPDATE) (\w+)", node.value)):
                users.setdefault(owners[table], set()).add(path)
    users[LIBRARY / "core"].remove(LIBRARY / "core/storage/history.py")  # It keeps the table `notes`.
    assert len(users) > 5
    assert {
        owner: paths for owner, paths in users.items() if [path.parent for path in paths] != [owner]
    } == {}
