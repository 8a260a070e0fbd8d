import time

import pytest

from hotstove.features.friction import broker

BOTH = ["src/a.py", "b.py"]


@pytest.mark.parametrize(
    "typed, payload",
    [
        ("intent src/a.py,b.py --valid-for 60", {"files": BOTH, "valid_for_seconds": 60}),
        ("intent {src/a,b}.py", {"files": BOTH}),
        ("intent --files src/a.py b.py", {"files": BOTH[::-1], "valid_for_seconds": 900}),
        ("status testing src/a.py b.py", {"status": "testing", "modified_files": BOTH}),
        (
            "status --status testing --modified-files src/a.py,b.py",
            {"status": "testing", "modified_files": BOTH},
        ),
        ("artifact src/a.py b.py", {"status": "done", "modified_files": BOTH}),
        ("artifact --files src/a.py b.py", {"status": "done", "modified_files": BOTH[::-1]}),
        ("blocked --needs schema --from b", {"needs": "schema", "from": "b"}),
        ("blocked the new schema", {"needs": "the new schema", "from": ""}),
        ("feedback --errors one two --from b", {"errors": ["one", "two"], "from": "b"}),
        ("verified --verified-by b --message fine", {"verified_by": "b", "message": "fine"}),
    ],
)
def test_each_way_to_type_a_message_gives_its_payload(cli, store, typed, payload):
    cli("signal", *typed.split(), "--spec", "paging")
    [logged] = broker.log(store, time.time()).entries
    assert logged.message["payload"].items() >= (payload | {"spec_id": "paging"}).items()


def test_a_name_with_brackets_is_the_file_of_that_name(cli, bullets):
    for agent in "ab":
        cli("signal", "intent", "app/[id]/page.tsx", "--agent", agent)
    assert bullets("Conflict events") == ["forward-conflict-cross-spec: a and b (`app/[id]/page.tsx`)"]
