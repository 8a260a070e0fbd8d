import pytest

from hotstove.core.plugins import Plugin
from hotstove.features.harvest.github import repository_of


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("https://github.com/makers/tool", "makers/tool"),
        (" https://www.GitHub.com/makers/tool.js.git/ ", "makers/tool.js"),
        ("https://github.com/makers/tool/tree/main/plugins/x", "makers/tool"),
        ("git@github.com:makers/tool.git", "makers/tool"),
        ({"type": "git", "url": "git+ssh://git@github.com/makers/tool.git"}, "makers/tool"),
        ("github:makers/tool", "makers/tool"),
        ("makers/tool", "makers/tool"),
        ("https://gitlab.com/makers/tool", ""),
        ("https://github.com.example.com/makers/tool", ""),
        ("github.com/makers", ""),
        ("--web/x", ""),
        ("", ""),
    ],
)
def test_the_manifests_repository(given, expected):
    assert repository_of(Plugin("tool", "1.0.0", given)) == expected
