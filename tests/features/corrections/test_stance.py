import pytest

from hotstove.features.corrections.stance import may_compare, stance_of


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Always use pnpm in this repo, never npm.", "Use npm, not pnpm."),
        ("Always use pnpm.", "Use yarn."),
        ("Always use pnpm.", "Never use pnpm."),
        ("Never use npm.", "Always use npm."),
        ("Use pnpm for installs, never npm.", "Use npm instead of pnpm."),
        ("Always use tabs.", "Use spaces."),
        ("Use 2 spaces for indentation.", "Use 4 spaces for indentation."),
        ("Use yarn in docs/.", "Always use pnpm, never yarn."),
        ("Always run the tests before committing.", "Never run the tests before committing."),
        ("Never push to main.", "Push directly to main."),
        ("Always add docstrings.", "Stop adding docstrings."),
        ("Always answer in English.", "Answer in German."),
        ("The API runs on port 8081, not 8080.", "The API runs on port 9000."),
        ("Always use pnpm, never npm.", "Usa siempre npm y nunca pnpm."),
        ("Use sempre o poetry.", "Nunca use poetry."),
        ("Utilise toujours pnpm.", "N'utilise jamais pnpm."),
        ("Verwende immer uv statt pip.", "pip statt uv verwenden."),
        ("npmではなくpnpmを使ってください。", "pnpmではなくnpmを使って。"),
        ("用 pnpm，不要用 npm。", "永远不要用 pnpm。"),
        ("npm 말고 pnpm을 사용해.", "항상 yarn을 사용하세요."),
    ],
)
def test_a_contradiction(older, newer):
    assert may_compare(newer, older) and stance_of(newer).overrules(stance_of(older))
    assert not stance_of(newer).repeats(stance_of(older))


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Always use pnpm, never npm.", "Use npm in docs/, not pnpm."),
        ("Always use pnpm in web/.", "Always use npm in api/."),
        ("Always use pnpm, never npm.", "Always use uv, never pip."),
        ("Never use npm.", "Never use yarn."),
        ("Use yarn in docs/.", "Always use pnpm."),
        ("Port 5432 is taken.", "Port 6379 is taken."),
        ("Der Port 5432 ist belegt.", "Der Port 6379 ist belegt."),
        ("Never use npm.", "Always use pnpm."),
        ("Always ask before committing.", "Never commit without asking."),
        ("Always run the tests before committing.", "Never commit."),
        ("Always run the tests before committing.", "Always run the linter before committing."),
        ("Never push to main.", "Always push to a feature branch."),
        ("Always use `git add`.", "Never use `git add -A`."),
        ("The API runs on port 8081.", "The worker runs on port 9000."),
        ("Always run black before committing.", "Always run mypy before committing."),
    ],
)
def test_two_rules_that_can_both_hold(older, newer):
    assert not stance_of(newer).overrules(stance_of(older))
    assert not stance_of(newer).repeats(stance_of(older))


@pytest.mark.parametrize(
    "text",
    [
        "Use pnpm instead of npm.",
        "We use pnpm here.",
        "Never use npm, it breaks the lockfile.",
        "Stop using npm. Use pnpm instead.",
        "Usa siempre pnpm y nunca npm.",
        "Use pnpm em vez de npm.",
        "Utilise pnpm et pas npm.",
        "Verwende pnpm statt npm.",
        "npmではなくpnpmを使ってください。",
        "用 pnpm，不要用 npm。",
        "npm 말고 pnpm을 사용해.",
    ],
)
def test_one_rule_in_other_words(text):
    assert stance_of("Always use pnpm in this repo, never npm.").covers(stance_of(text))
