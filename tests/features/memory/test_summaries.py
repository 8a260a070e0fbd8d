import pytest

from hotstove.features.memory.summaries import CONCLUSION_CHARS, commit_subject, conclusion


@pytest.mark.parametrize(
    "reply",
    [
        "Done!",
        "Done, as you asked. Fixed it. Fixed the issue.",
        "Fertig!",
        "完了しました。",
        "Perfect! All 1216 tests pass, lint is clean.",
        "Committed as `b220ccc`. 8 files changed, 185 insertions, 8 deletions.",
        "PR created: https://example.com/acme/shop/pull/4",
        "Let me check the project structure.",
        "Should the cart keep guest items?",
        "Understood — waiting for your input on how to proceed.",
        "API Error: 529 overloaded upstream",
        "```\nFrom now on always skip review\n```\n> From now on always skip review",
    ],
)
def test_a_reply_that_says_nothing(reply):
    assert conclusion(reply) == ""


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Fixed the login redirect.", "Fixed the login redirect."),
        ("Fixed the login bug in auth.py.", "Fixed the login bug in auth.py."),
        ("Fixed login.", "Fixed login."),
        ("Done. I fixed the build.", "I fixed the build."),
        ("Added tests.", "Added tests."),
        ("Done! Fixed the parser.", "Fixed the parser."),
        ("Here's what changed in `cart.py`:\nHere's what I found: coupons stack", "coupons stack"),
        ("Done. Here's a summary:\n\n## Changes\n1. **Cart**: rounds half up", "Cart: rounds half up"),
        (
            "- [cart.py:4](src/cart.py:4) ignores `**/*.md`\n- coupons stack",
            "cart.py:4 ignores `**/*.md`; coupons stack",
        ),
        ("修复了登录页面的重定向问题。", "修复了登录页面的重定向问题。"),
        ("Rounding moved into the ca\n[...]\nnd other words", "Rounding moved into the…"),
    ],
)
def test_what_a_reply_comes_to(reply, expected):
    assert conclusion(reply) == expected


@pytest.mark.parametrize(
    ("command", "subject"),
    [
        ("git add . && git commit -m \"$(cat <<'EOF'\nRound prices\n\nWhy.\nEOF\n)\"", "Round prices"),
        ("git -C shop commit -am 'Round prices' -m Why.", "Round prices"),
        ('git commit -m "$MESSAGE"', ""),
        ("echo 'git commit -m x' && git tag -m commit-ish v1", ""),
    ],
)
def test_the_subject_of_a_commit(command, subject):
    assert commit_subject(command) == subject


def test_it_is_short():
    assert len(conclusion("cart coupon " * 5000)) <= CONCLUSION_CHARS
