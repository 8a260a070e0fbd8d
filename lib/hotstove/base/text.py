"""Small operations on text. Hooks mostly see ASCII, so they import `unicodedata` only for other text."""

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160), 0x2028, 0x2029], " ")
# Overrides of direction, and tag characters, which a model reads and a terminal does not show.
_INVISIBLE = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xE0000, 0xE0080)], "")
_UNPRINTABLE = _CONTROLS | _INVISIBLE
_CUT_CHARS = 200  # How far a cut may move to the end of a word or line.
_ASCII_SEPARATORS = {code: chr(code) if chr(code).isalnum() else " " for code in range(128)}
# Scripts written without spaces, or with particles attached: Thai to Myanmar, Khmer, CJK, Hangul.
_UNSPACED = ((0x0E00, 0x109F), (0x1780, 0x17FF), (0x2E80, 0xD7AF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF))


def printable(text: str) -> str:
    """Without what could steer a terminal. Tabs and newlines stay."""
    return text if text.isprintable() else encodable(text).translate(_UNPRINTABLE)


def encodable(text: str) -> str:
    """With each lone surrogate, which JSON allows and UTF-8 does not, replaced."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def head_and_tail(text: str, limit: int) -> str:
    """The tail begins with a whole line where it can, since a secret is known by the name before it."""
    if len(text) <= limit:
        return text
    tail = text[-(limit // 2) - 1 :]
    ends = [at for mark in ("\n", " ") if (at := tail.find(mark, 0, min(_CUT_CHARS, limit // 4))) >= 0]
    return f"{start_of(text, limit // 2)}\n[...]\n{tail[ends[0] + 1 if ends else 1 :]}"


def start_of(text: str, limit: int) -> str:
    """Without half of a word at its end: the secret gate would not know half of a key."""
    if len(text) <= limit:
        return text
    end = max(text.rfind(mark, max(limit - _CUT_CHARS, limit // 2), limit + 1) for mark in " \n\t")
    return text[: end if end >= 0 else limit]


def fold(text: str) -> str:
    """The form in which text is compared: one case, one Unicode spelling."""
    if text.isascii():
        return text.lower()
    import unicodedata

    # Case folding turns a dotted capital I into "i" and a stray dot.
    return unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")


def is_unspaced(char: str) -> bool:
    code = ord(char)
    return code >= 0x0E00 and any(low <= code <= high for low, high in _UNSPACED)


def in_word(char: str) -> bool:
    """Whether a character is part of a word in a script that has spaces."""
    if char.isascii():
        return char.isalnum()
    import unicodedata

    return unicodedata.category(char)[0] in "LNM" and not is_unspaced(char)


def words(text: str) -> list[str]:
    """Runs of letters and digits. In a script without spaces, each letter is a word."""
    if text.isascii():
        return text.translate(_ASCII_SEPARATORS).split()
    separators = {
        ord(char): f" {char} " if char.isalnum() else " " for char in set(text) if not in_word(char)
    }
    return text.translate(separators).split()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
