"""Finding and changing lessons in a real browser."""

import subprocess
import time

from playwright.sync_api import expect

from tests.features.web import story
from tests.features.web.running import serving
from tests.features.web.using import (
    finished,
    go,
    lessons,
    opened,
    port_of,
    press,
    row,
    stop_following,
    switch,
)
from tests.support import HOTSTOVE, Transcript, mistake


def listed(cli):
    return {each["lesson"]: each for each in cli("list", "--json").json}


def test_reword_scope_trigger_and_forget_each_with_its_undo(page, address, project, cli, add, hook):
    (project / "web").mkdir()
    add("Mind the cache.")
    before = listed(cli)
    page.goto(f"{address}#lessons")
    editor = page.get_by_role("dialog")

    press(opened(page, "cache"), "Reword")
    editor.get_by_role("textbox").fill("Clear the cache.")
    page.keyboard.press("Enter")
    finished(page, "Reworded the lesson.")
    assert lessons(cli) == ["Clear the cache."]
    page.reload()
    press(page, "Undo")
    finished(page, "Undone.")

    press(opened(page, "Mind the cache."), "Change scope")
    editor.get_by_label("The folder's path").fill("wbe")
    press(editor, "Save")
    expect(editor.get_by_role("alert")).to_contain_text("'wbe' is not a folder of this project.")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    editor.get_by_label("The folder's path").fill("web/")
    press(editor, "Save")
    finished(page, "Changed the scope")
    expect(row(page, "cache").locator("summary")).to_contain_text("in web/")
    press(page, "Undo")
    finished(page, "Undone.")

    press(opened(page, "cache"), "Change trigger")
    editor.get_by_label("When a session starts").uncheck()
    editor.get_by_label("After a tool call").check()
    editor.get_by_label("A command begins with").fill("make deploy\n\nnpm publish\n")
    press(editor, "Save")
    finished(page, "Changed the trigger")
    expect(page.locator(".lesson .trigger")).to_have_text(
        "after a tool call that runs make deploy or npm publish"
    )
    assert hook.bash("npm publish").lessons == ["Mind the cache."]
    press(page, "Undo")
    finished(page, "Undone.")

    press(opened(page, "cache"), "Forget")
    finished(page, "Forgot the lesson.")
    assert lessons(cli) == []
    press(page, "Undo")
    expect(row(page, "cache")).to_be_visible()
    assert listed(cli) == before


def test_several_at_once_and_only_those_that_are_shown(page, address, cli, add):
    add("Red apples."), add("Red roses."), add("Blue sky.")
    page.goto(f"{address}#lessons")
    page.get_by_label("Select all that are shown").check()
    page.get_by_role("searchbox").fill("red")
    bar = page.locator("#selection")
    expect(bar).to_contain_text("2 selected")
    press(bar, "Change scope")
    page.get_by_label("Every project on this machine").check()
    press(page, "Save")
    finished(page, "Changed the scope of 2 lessons.")
    assert [each["scope"] for _, each in sorted(listed(cli).items())] == ["project", "machine", "machine"]
    page.get_by_label("Select all that are shown").check()
    press(bar, "Forget")
    finished(page, "Forgot 2 lessons. That holds in every project.")
    assert lessons(cli) == ["Blue sky."]
    page.get_by_label("Status", exact=True).select_option("forgotten")
    page.get_by_label("Select: Red roses.").check()
    press(bar, "Restore")
    finished(page, "Restored the lesson.")
    assert sorted(lessons(cli)) == ["Blue sky.", "Red roses."]


def test_an_edit_outlasts_a_restart_and_does_not_replace_a_newer_one_unseen(page, project, cli, add):
    id = add("Mind the cache.")
    with serving(project) as first:
        stop_following(page)
        page.goto(f"{first}#lessons")
        press(opened(page, "cache"), "Reword")
        page.get_by_role("textbox").fill("My words.")
    cli("edit", id, "--lesson", "Their words.")
    with serving(project, port=port_of(first)) as second:
        page.goto(second)
        expect(page.get_by_role("textbox")).to_have_value("My words.")
        press(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text('changed elsewhere meanwhile: "Their words."')
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert lessons(cli) == ["Their words."]
        press(page, "Save")
        finished(page, "Reworded")
    assert lessons(cli) == ["My words."]


def test_the_place_outlasts_a_reload_going_back_and_a_switch(page, project, cli, add, enter):
    for number in range(20):
        add(f"Rule number {number} is about ports.")
    enter("blog"), add("Blog ports."), add("Blog colours.")
    with serving(project, "--private") as address:
        page.goto(f"{address}#lessons")
        page.get_by_role("searchbox").fill("ports")
        page.get_by_label("Source", exact=True).select_option("manual")
        opened(page, "number 17 ")
        scrolled = page.evaluate("scrollY")
        assert scrolled > 300

        def is_the_same_place():
            expect(page.locator(".lesson[open]")).to_be_visible()
            expect(page.locator(".lesson[open]")).to_contain_text("number 17")
            expect(page.get_by_role("searchbox")).to_have_value("ports")
            expect(page.get_by_label("Source", exact=True)).to_have_value("manual")
            page.wait_for_load_state()
            assert abs(page.evaluate("scrollY") - scrolled) < 2 and "token" not in page.url

        page.reload(wait_until="commit")
        is_the_same_place()
        page.keyboard.press("3")
        expect(page.locator("#review")).to_be_visible()
        page.go_back()
        is_the_same_place()
        switch(page, "blog")
        expect(page.locator(".lesson:visible")).to_contain_text(["Blog ports."])
        page.go_back(wait_until="commit")
        expect(page.locator(".lesson[open]")).to_contain_text("number 17")


def test_search_finds_what_is_on_screen_and_escape_clears_it(page, address, store, add):
    story.run_python(store, 0, told=False, right=False)
    add("Sessions expire.")
    page.goto(f"{address}#lessons")
    shown = page.locator(".lesson:visible")
    sentence = row(page, "python3").locator("summary > span").first.inner_text()
    for query, found in (
        (sentence, "python3"),
        ("python: command not found", "python3"),
        ("session", "expire"),
    ):
        page.get_by_role("searchbox").fill(query)
        expect(shown).to_have_count(1)
        expect(shown).to_contain_text(found)
    page.keyboard.press("Escape")
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(shown).to_have_count(2)


def test_the_difference_of_long_commands_is_shown(page, address, project, cli):
    start = "gh pr diff 7 " + " ".join(f"--exclude src/folder{number}/file.py" for number in range(14))
    session = Transcript(project).bash(f"{start} --stat", "unknown flag: --stat", 1)
    session.bash(f"{start} --name-only", "a.py")
    cli("learn", "--yes")
    page.goto(f"{address}#lessons")
    expect(opened(page, "gh pr diff").locator(".difference")).to_have_text("--name-only in place of --stat")


def test_page_why_and_hooks_agree_on_a_reworded_lesson(page, address, project, cli, hook, opening):
    mistake(project, start=time.time() - 9000), cli("learn", "--yes")
    [id] = [each["id"] for each in cli("list", "--json").json]
    cli("edit", id, "--lesson", "Use python3.")
    for ago in (8000, 7000, 6000):
        mistake(project, start=time.time() - ago)
    cli("learn", "--yes")
    page.goto(f"{address}#lessons/{id}")
    said = "; ".join(cli("why", id, "--json").json["speaks"]).replace("`", "")
    expect(page.locator(".lesson .trigger")).to_have_text(said)
    assert ("session starts" in said) == ("Use python3." in opening().lessons)
    assert "failure returns" in said
    assert hook.bash("python x.py", error="bash: python: command not found").lessons == ["Use python3."]


def test_each_status_is_shown_with_its_reason(page, address, project, cli, add):
    cli("guard", add("Never force a push.", "post-tool", "--match-commands", "git push -f"))
    session = mistake(project)
    session.bash("git push", "! [rejected] a -> a (non-fast-forward)", 1).bash("git push --force")
    session.bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash("gh pr diff 7 --name-only", "a.py")
    cli("learn", "--yes")
    Transcript(project, start=time.time() - 60).bash("gh pr diff 9 --stat", "a.py | 1 +")
    cli("learn", "--yes")
    cli("cure", "function-python", "--yes")
    page.goto(f"{address}#lessons")
    reasons = {
        "guarded": "is denied",
        "risky": "needs your approval",
        "retired": "now succeeds",
        "cured": "function-python",
    }
    for status, reason in reasons.items():
        page.get_by_label("Status", exact=True).select_option(status)
        expect(opened(page, "").locator(".facts")).to_contain_text(reason)
    go(page, "Cures")
    expect(page.locator(".cure .command")).to_contain_text("hotstove cure --undo function-python")


def test_other_projects_show_what_waits_and_their_commands_work_from_anywhere(
    page, address, project, cli, add, enter
):
    blog = enter("my blog")
    add("Posts are dated.")
    mistake(blog), cli("learn", "--yes")
    page.goto(f"{address}#projects")
    expect(page.locator("#projects tr", has_text="shop")).to_contain_text("Nothing waits")
    page.locator("#projects tr", has_text="my blog").get_by_role("link", name="1 cure on offer").click()
    expect(page.locator(".cure")).to_contain_text("It would have prevented 1 failure")
    go(page, "Overview")
    expect(page.locator("#opening pre")).to_have_text(cli("why", "--opening", "--json").json["text"])
    go(page, "Lessons")
    command = opened(page, "Posts").locator(".command").inner_text().replace("&& hotstove", f"&& {HOTSTOVE}")
    assert "Posts are dated." in subprocess.check_output(command, shell=True, cwd=project, text=True)
