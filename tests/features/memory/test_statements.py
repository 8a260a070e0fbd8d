import random

import pytest

from hotstove.core.similarity import cosine
from hotstove.features.memory.statements import Neighbours, Statement


@pytest.mark.parametrize(
    ("one", "other", "denied"),
    [
        ("Run migrations on deploy", "Don’t run migrations on deploy", True),
        ("The worker can reach the queue", "The worker cannot reach the queue", True),
        ("部署时需要清除缓存", "部署时不需要清除缓存", True),
        ("Never run migrations on deploy", "Do not run migrations on deploy", False),
        ("Run migrations on deploy", "Do not lint on commit", False),
        ("Read the note on deploy", "Read the notes on deploy", False),
    ],
)
def test_negation(one, other, denied):
    assert Statement("a", one).denies(Statement("b", other)) is denied


@pytest.mark.parametrize(
    ("one", "other", "reversed_"),
    [
        ("Use pnpm, not npm", "Use npm, not pnpm", True),
        ("Use pnpm and never use npm", "Use npm and never use pnpm", True),
        ("Use ruff instead of black", "Use black instead of ruff", True),
        ("Run the tests before the build", "Run the build before the tests", True),
        ("Use pnpm, not npm", "Not npm: use pnpm", False),
        ("Migrate before each deploy", "Before each deploy, migrate", False),
        ("Use pnpm here, not npm", "Use pnpm here, not yarn", False),
        ("Coupons and vouchers stack", "Vouchers and coupons stack", False),
    ],
)
def test_word_order(one, other, reversed_):
    assert Statement("a", one).reverses(Statement("b", other)) is reversed_


@pytest.mark.parametrize("threshold", [0.75, 0.97])
def test_likely_pairs_are_all_that_comparing_every_pair_finds(threshold):
    chance, by_dimension = random.Random(1), {}
    for number in range(60):  # Words that do not collide, so that the two cosines are the same.
        by_dimension[next(iter(Statement("", f"w{number}").vector))] = f"w{number}"
    words = list(by_dimension.values())
    bases = [chance.choices(words, k=chance.randint(3, 40)) for _ in range(25)]
    texts = [
        base[chance.randint(0, 2) :] + chance.choices(words, k=chance.randint(0, 3)) for base in bases * 6
    ]
    claims = [Statement(str(number), " ".join(text)) for number, text in enumerate(texts)]
    index, pairs = Neighbours(claims, threshold), 0
    for position, claim in enumerate(claims):
        expected = {other for other in claims[:position] if cosine(claim.vector, other.vector) >= threshold}
        assert set(index.near(claim, lambda *_: True)) == expected
        pairs += len(expected)
        index.add(claim)
    assert pairs > 20
