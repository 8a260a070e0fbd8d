"""The headings of a Markdown text, and what stands under each."""

import re

from msgspec import Struct

from hotstove.common.excerpts import uncoloured

_FENCE = r"\s*(`{3,}+|~{3,}+)[^`]*$"
_HEADING = r"\s*(#{1,6})(?:\s+|(?<=##)(?=[^#]))(.*)"


class MarkdownSection(Struct):
    level: int  # 0 for what comes before the first heading.
    title: str
    lines: list[str]  # Up to the next heading, without code blocks.


def sections(text: str) -> list[MarkdownSection]:
    found, fence = [MarkdownSection(0, "", [])], ""
    for line in uncoloured(text).split("\n"):
        marks = re.match(_FENCE, line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) else fence
        elif marks:
            fence = marks[1]
        elif heading := re.match(_HEADING, line):
            title = heading[2].strip().rstrip("#") if heading[2].rstrip().endswith(" ##") else heading[2]
            found.append(MarkdownSection(len(heading[1]), " ".join(title.replace("**", "").split()), []))
        else:
            found[-1].lines.append(line)
    return found
