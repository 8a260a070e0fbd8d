import pytest


@pytest.mark.parametrize(
    ("option", "typed", "meant"),
    [
        ("tools", "Edit|Write", ["Edit", "Write"]),
        ("tools", "Edit, Write", ["Edit", "Write"]),
        ("commands", "git push *", ["git push"]),
        ("commands", "git push:*", ["git push"]),
        ("paths", "{project}/src/*.py", ["src/*.py"]),
    ],
)
def test_a_match_may_be_typed_as_in_the_clients_settings(cli, add, project, option, typed, meant):
    id = add("Careful.", "post-tool", f"--match-{option}", typed.format(project=project))
    assert cli("show", id).json["trigger"]["match"][option] == meant


def test_a_comma_list_of_terms_is_pointed_out(cli, add):
    assert "repeat the option" in cli("edit", add("Use pnpm."), "--match-terms", "npm,yarn").stderr
