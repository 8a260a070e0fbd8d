"""Path patterns as .gitignore reads them."""

from fnmatch import fnmatchcase


def expand_braces(pattern: str) -> list[str]:
    start, end = pattern.find("{"), pattern.find("}")
    if not 0 <= start < end or pattern.count(",") > 12:
        return [pattern]
    choices = pattern[start + 1 : end].split(",")
    return [
        each for choice in choices for each in expand_braces(pattern[:start] + choice + pattern[end + 1 :])
    ]


def glob_matches(pattern: str, path: str) -> bool:
    """`*` stays within a name and `**` spans folders. A pattern with no slash matches at any depth,
    and one that matches a folder matches what is in it."""
    wanted = pattern.strip("/").removeprefix("./").split("/")
    if "/" not in pattern.rstrip("/"):
        wanted.insert(0, "**")
    names = path.split("/")
    reached = {0}  # How many names the pattern so far can have used up.
    for part in wanted:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _name_matches(part, names[at])}
        if not reached:
            return False
    return True


def _name_matches(pattern: str, name: str) -> bool:
    """`[id]` is also the name of a folder in some frameworks."""
    return pattern == name or fnmatchcase(name, pattern)
