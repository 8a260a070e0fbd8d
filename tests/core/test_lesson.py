import pytest

from hotstove.core.lesson import lesson_id


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Run `make schema` after a migration.", "run-make-schema-after-a"),
        ("先迁移数据库，再部署。", "先迁移数据库-再部署"),
        ("पहले माइग्रेशन चलाएँ।", "पहले-माइग्रेशन-चलाएँ"),
        ("🔥!", "lesson"),
    ],
)
def test_an_id_reads_like_its_lesson(text, start):
    assert lesson_id(text).rpartition("-")[0] == start
