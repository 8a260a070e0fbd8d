"""The YAML at the top of a Markdown file."""

import json
import re
from typing import Any

import yaml

from hotstove.base.errors import HotstoveError

_FENCED = re.compile(r"[\ufeff\s]*---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_UNQUOTED = re.compile(r"""(?m)^([\w-]+:)[ \t]+(?=[`@]|.*:(?:\s|$))([^\s"'\[{>|#].*\S)""")


def split(text: str, name: str) -> tuple[dict[str, Any], str]:
    """The fields and the body. Every scalar is text, so that `no` and `1.10` stay as they were typed."""
    fenced = _FENCED.match(text)
    if not fenced:
        raise HotstoveError(f"{name} has no front matter.", "Begin it with fields between two `---` lines.")
    source = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]  # So that errors give the file's lines.
    try:
        fields = _load(source) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise HotstoveError(
            _described(error, name), "Fix it. Put a value that holds `: ` in quotes."
        ) from error
    if not isinstance(fields, dict):
        raise HotstoveError(f"{name} has no fields in its front matter.", "Write each as `key: value`.")
    return fields, text[fenced.end() :].strip()


def _load(source: str) -> Any:
    """Two typing mistakes are forgiven: one space before a key, and a value such as `Use when: ...` that
    lacks its quotes. Claude Code takes the second too, so many agent files have it."""
    try:
        return yaml.load(source, _Loader)
    except yaml.YAMLError:
        aligned = re.sub(r"(?m)^ (?=[\w-]+ *:\s)", "", source)
        quoted = _UNQUOTED.sub(lambda line: f"{line[1]} {json.dumps(line[2], ensure_ascii=False)}", aligned)
        return yaml.load(quoted, _Loader)


class _Loader(yaml.BaseLoader):
    """PyYAML alone would keep the last of a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"`{key.value}` is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _described(error: Exception, name: str) -> str:
    if not (isinstance(error, yaml.MarkedYAMLError) and error.problem_mark):
        return f"{name} has front matter that is not valid YAML."
    mark = error.context_mark if error.context_mark and "key" in str(error.context) else error.problem_mark
    return f"{name} is not valid YAML. Line {mark.line + 1}: {error.problem}."
