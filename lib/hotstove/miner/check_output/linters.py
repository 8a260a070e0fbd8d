"""The shapes in which linters name a rule and a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hotstove.miner.check_output.sections import BARE_PATH, PATH

_CODE = r"(?P<rule>[A-Z]{1,6}\d{2,5})"
_NAME = r"(?P<rule>@?[A-Za-z][\w/-]{1,80})"
_LOWER_NAME = r"(?P<rule>[a-z][a-z\d_/-]{1,60}|[A-Z]{1,6}\d{2,5})"
_DASHED_NAME = r"(?P<rule>[a-z]+(?:-[a-z\d]+)+)"
_PLUGIN_RULE = r"(?P<plugin>[a-z][\w-]*)\((?P<rule>[\w/-]+)\)"
_LEVEL = r"(?P<level>[Ee]rror|[Ww]arning|[Ii]nfo)"
_AT = rf" *{PATH}:\d+:\d+:? "
_AT_LINE = rf"{PATH}:\d+:? "  # Never indented, unlike the messages of Go's tests.
_ROW = r" *\d+:\d+ +(?P<level>[Ee]rror|[Ww]arning|[✖×⚠‼]):? +\S"
_COP = r"(?:\[Correctable\] )?(?P<rule>[A-Z]\w+(?:/[A-Z]\w+){1,2}): "

# A shape without a file takes it from a heading above, or from a line below. For a framed one,
# that line must be the next.
_ABOVE, _BELOW, _FRAMED = "above", "below", "framed"
_HEADING = rf" *(?:In |== \[?)?{BARE_PATH}(?::| ==|\] FAIL| line \d+:)?$"
_FILE_BELOW = rf" *(?:--> |╭─+\[|,-+\[|┌─ |Location: |┃ +){PATH}:\d+"


class _Shape(NamedTuple):
    pattern: str
    file: str = ""
    needs: str = ""  # Other text has this shape too, so the command or output must also hold this.


_A_LINTER_RAN = r"(?m)[Ll]int|staticcheck|^ *\d+ (?:issues?|problems?)\b|^\t+ *\^$"
_SHAPES = (
    # a.py:1:0: C0301: message (line-too-long)
    _Shape(rf"{_AT}[CRWEF]\d{{4}}: .* \({_LOWER_NAME}\)$"),
    # a.py:1:8: F401 message; a.md:3:81 error MD013/line-length message
    _Shape(rf"{_AT}(?:{_LEVEL}:? )?{_CODE}(?:[ /]|: )"),
    _Shape(rf"{_AT_LINE}(?:{_LEVEL} )?{_CODE}/[a-z]"),
    _Shape(rf"{_AT_LINE}{_CODE}:? (?:{_LEVEL}:)?", needs=_A_LINTER_RAN),
    # a.rb:3:6: C: Style/StringLiterals: message
    _Shape(rf"{_AT}[RCWEF]: {_COP}"),
    _Shape(rf" *[RCWEF]: *\d+: *\d+: {_COP}", _ABOVE),
    # a.js:3:15: error eslint(no-debugger): message
    _Shape(rf"{_AT}{_LEVEL} {_PLUGIN_RULE}: "),
    # a.js:2:5: message [Error/no-unused-vars]
    _Shape(rf"{_AT}.* \[{_LEVEL}/{_NAME}\]$"),
    _Shape(rf"{_AT}.* \[{_LEVEL}/{_PLUGIN_RULE}\]$"),
    # a.js: line 2, col 5, Error - message (no-unused-vars)
    _Shape(rf" *{PATH}: line \d+, col \d+, {_LEVEL} - .* \({_NAME}\)$"),
    # a.sh:3:8: note: message [SC2086]. A name in these brackets is from a type checker or a compiler.
    _Shape(rf"{_AT}.* \[{_CODE}\]$"),
    _Shape(rf"{_AT}error: .* \[{_NAME},-warnings-as-errors\]$"),
    _Shape(rf"{_AT}error: .* \[-W(?P<rule>clang-format)-violations\]$"),
    # a.go:8:9: message (wrapcheck)
    _Shape(rf"{_AT}(?!- )(?:\[?{_LEVEL}[\]:] )?.* \({_LOWER_NAME}\)$", needs=_A_LINTER_RAN),
    _Shape(rf"{PATH}:\d+: (?!error:|note:).* \({_LOWER_NAME}\)$", needs=_A_LINTER_RAN),
    # a.js:1:1 lint/style/useConst  FIXABLE  ━━━
    _Shape(rf" *(?:at )?{PATH}(?::\d+:\d+)? (?P<rule>(?:lint|assist)/[\w/]+|organizeImports) [ A-Z]*━"),
    # ::error title=ruff (F401),file=a.py,line=1::message
    _Shape(rf"::{_LEVEL} title=(?:\w+ \()?(?P<rule>[A-Z]+\d+|lint/[\w/]+)\)?,file=(?P<path>[^,]+),"),
    #   2:5  error  message  no-unused-vars
    _Shape(rf"{_ROW}.*  \(?{_NAME}\)?$", _ABOVE),
    _Shape(rf" +\d+:\d+ +{_CODE} ", _ABOVE),
    # L:   1 | P:  10 | LT01 | message
    _Shape(rf" *L: *\d+ \| P: *\d+ \| {_CODE} \| (?!WARNING)", _ABOVE),
    #   ^-- SC2086 (info): message. Each level fails this check.
    _Shape(rf" *\^-*\^? {_CODE}(?: \((?:warning|info|style)\)|(?<!SC1\d\d\d) \(error\)): ", _ABOVE),
    # F401 message, and then "--> a.py:1:8"
    _Shape(rf" *(?:error\[)?{_CODE}(?:\]:)? \S", _BELOW, r"(?m)^ *--> |\bruff\b|^ *Found \d+ errors?\.$"),
    _Shape(rf" *{_DASHED_NAME}: \S", _FRAMED),
    # error[no-debugger]: message. Python's type checkers print the same.
    _Shape(rf" *{_LEVEL}\[{_DASHED_NAME}\]: ", _FRAMED, r"(?m)^ *--> \S+\.(?!pyi?:)\w+:\d"),
    # x eslint(no-debugger): message
    _Shape(rf" *(?P<level>[x×!⚠]) {_PLUGIN_RULE}: ", _BELOW),
    # >> Issue: [B105:hardcoded_password_string] message
    _Shape(rf" *>> Issue: \[{_CODE}:", _BELOW),
    # 3  F401  [*] unused-import
    _Shape(rf" *\d+\t{_CODE} *\t"),
)
_NOT_LINT = (
    r"typecheck|(?:invalid-)?syntax(?:-error)?|Lint/Syntax|\w*SyntaxError|parse-error|E999|E902|io-error"
    r"|(?:TS|CS|BC|FS|MSB|NU)\d+|E0\d{3}|SC107[23]|SC1009|clang-diagnostic-.*"
)
# A rule's name is shown to a model, so it must not be able to hold a sentence or an address.
_IDENTIFIER = r"@?[A-Za-z][\w-]*(?:(?:/|::)[\w-]+){0,2}|Credo(?:\.[A-Z][A-Za-z]+){2,3}"
_RULE_CHARS, _RULE_WORDS = 64, 7
_LEVELS = {"warning": "warning", "!": "warning", "⚠": "warning", "‼": "warning", "info": "info"}
_LEVELS |= dict.fromkeys("iℹ", "info")


class Report(NamedTuple):
    rule: str
    path: str
    level: str = "error"  # Or "warning" or "info".


def reports(lines: list[str], context: str) -> Iterator[Report]:
    """`context` is the command and these lines together."""
    for report in (*_by_shape(lines, context), *_rust(lines), *_credo(lines), *_tallies(lines)):
        if _is_identifier(report.rule) and not re.fullmatch(_NOT_LINT, report.rule):
            yield report


def _is_identifier(rule: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+", rule.rpartition("/")[2])
    return (
        len(rule) <= _RULE_CHARS
        and len(words) <= _RULE_WORDS
        and bool(re.fullmatch(_IDENTIFIER, rule, re.ASCII))
    )


@cache
def _compiled() -> list[tuple[re.Pattern[str], _Shape]]:
    return [(re.compile(shape.pattern), shape) for shape in _SHAPES]


def _by_shape(lines: list[str], context: str) -> Iterator[Report]:
    allowed = {needs for needs in {shape.needs for shape in _SHAPES} if re.search(needs, context)}
    shapes = [(pattern, shape) for pattern, shape in _compiled() if shape.needs in allowed]
    heading = row = ""
    for at, line in enumerate(lines):
        # A row whose message has several lines has its rule at the end of the last.
        if re.match(_ROW, line):
            row = line
        elif row and (end := re.search(r"  @?[a-z-]+/[a-z-]+$", line)):
            line, row = row + end[0], ""
        if named := re.match(_HEADING, line):
            heading = named["path"]
            continue
        for pattern, shape in shapes:
            if match := pattern.match(line):
                parts = match.groupdict("")
                path = parts.get("path") or (heading if shape.file == _ABOVE else "")
                level = parts.get("level", "").lower()
                if shape.file == _BELOW:
                    path = _file_below(lines, at)
                elif shape.file == _FRAMED and not (path := _file_below(lines, at, within=1)):
                    break
                if line.endswith("━"):  # The first sign of the message gives the level.
                    sign = "".join(lines[at + 1 : at + 2]).lstrip()[:1]
                    level = sign if sign and sign in "×✖iℹ" else "warning"
                plugin = parts.get("plugin", "").removeprefix("eslint").removeprefix("-plugin-")
                yield Report(f"{plugin}/{parts['rule']}".lstrip("/"), path, _LEVELS.get(level, "error"))
                row = ""
                break


def _file_below(lines: list[str], at: int, within: int = 4) -> str:
    matches = (re.match(_FILE_BELOW, line) for line in lines[at + 1 : at + 1 + within])
    return next((match["path"] for match in matches if match), "")


def _rust(lines: list[str]) -> Iterator[Report]:
    """The rule is in a note under the code. A compile error has no such note."""
    note = (
        r" *= (?:note: `(?:-D |#\[(?:deny|forbid)\()(?P<rule>[\w:-]+)"
        r"|help: for further information visit \S+clippy\S+#(?P<clippy>\w+)$)"
    )
    failed, path = False, ""
    for at, line in enumerate(lines):
        if start := re.match(r" *(error|warning)(\[\w+\])?: ", line):
            failed, path = start[0].strip() == "error:", _file_below(lines, at)
        elif (match := re.match(note, line)) and (failed or match["rule"]):
            yield Report(
                match["rule"].replace("-", "_") if match["rule"] else f"clippy::{match['clippy']}", path
            )


def _credo(lines: list[str]) -> Iterator[Report]:
    """Without --verbose, it gives only the check's group, which is no rule that one could follow."""
    for at, line in enumerate(lines):
        is_an_issue = re.match(r" *┃ \[[CDFRW]\] [↑↗→↘↓] ", line)
        if is_an_issue and (named := re.search(r"\[(Credo\.Check\.[\w.]+)\]", " ".join(lines[at : at + 2]))):
            yield Report(named[1], _file_below(lines, at))


def _tallies(lines: list[str]) -> Iterator[Report]:
    """The lines "2 issues:" and "* wrapcheck: 2", which is all that `tail` may leave."""
    counting = False
    for line in lines:
        if counting and (match := re.fullmatch(rf" *\* {_LOWER_NAME}: \d+", line)):
            yield Report(match["rule"], "")
        else:
            counting = bool(re.fullmatch(r" *\d+ issues?:", line))
