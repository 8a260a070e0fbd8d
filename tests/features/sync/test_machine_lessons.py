from tests.support import HookRunner, Transcript


def learn_the_shell(machine):
    with machine.active():
        played = Transcript(machine.project).bash("ls *.kt", "zsh: no matches found: *.kt", 1)
        played.bash("find . -name '*.kt'")
    machine.run("learn", "--yes")
    [id] = machine.lessons()
    return id


def test_a_teammate_gets_none_of_them(one, two):
    shell = learn_the_shell(one)
    one.add("I like tabs.", "--global")
    one.add("Pull first.")
    one.sync(), two.sync()
    assert two.texts() == ["Pull first."]
    one.run("forget", shell)
    assert one.sync()["sent"]["lesson"] == 0


def test_one_that_an_earlier_version_sent_is_not_taken(one, two, monkeypatch):
    learn_the_shell(one)
    with monkeypatch.context() as patch:
        for module in ("local_lessons", "merging"):
            patch.setattr(f"hotstove.features.sync.{module}.stays_on_machine", lambda lesson: False)
        assert one.sync()["sent"]["lesson"] == 1
    two.sync()
    assert two.texts() == []


def test_a_typed_rule_is_sent_once_it_holds_and_unless_it_is_the_machines(one, two):
    rules = ("Remember: always use pnpm, not npm.", "From now on, never force-push.", "no, use uv not pip")
    with one.active():
        for rule in rules:
            HookRunner(one.project).stop(Transcript(one.project).prompt(rule).reply("Noted."))
    [private] = [id for id, lesson in one.lessons().items() if "force-push" in lesson["lesson"]]
    one.run("edit", private, "--scope", "machine")
    assert "uv" in one.run("review").stdout
    one.sync(), two.sync()
    [shared] = two.texts()
    assert "pnpm" in shared
