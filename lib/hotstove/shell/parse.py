"""A shell command line as a flat list of simple commands.

It reads what agents write, in one pass and without `re`. It evaluates nothing and rejects nothing:
whatever is left open, a quote or a heredoc, runs to the end of the text.
"""

_MAX_NESTING = 16
_ENDS_A_WORD = frozenset(" \t\r\n;&|<>()")
_SPECIAL_IN_QUOTES = "'\"\\$`"
_SPECIAL = "".join(_ENDS_A_WORD) + _SPECIAL_IN_QUOTES
# With one of these tables, each such character becomes a quote, and one `find` gets to the next.
_TO_QUOTES = bytes.maketrans(_SPECIAL.encode(), b"'" * len(_SPECIAL))
_TO_QUOTES_IN_QUOTES = bytes.maketrans(_SPECIAL_IN_QUOTES.encode(), b"'" * len(_SPECIAL_IN_QUOTES))
_LONG_OPERATORS = ("&&", "||", "|&", ";;")
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">&", "<&", "&>", ">|", "<>", ">", "<")
_LEADS_A_COMMAND = frozenset(["if", "then", "elif", "else", "while", "until", "do", "!", "{"])
_NO_COMMAND = frozenset(["fi", "done", "esac", "}", "for", "select", "case", "function"])


class Word:
    __slots__ = ("end", "glob", "quoted", "start", "text")

    def __init__(self, text: str, start: int, end: int, quoted: bool, glob: bool) -> None:
        self.text = text  # Without its quotes. Expansions stay as written.
        self.start = start
        self.end = end
        self.quoted = quoted
        self.glob = glob  # It has a wildcard outside quotes.


class Command:
    """`VAR=1 program arguments > target`."""

    __slots__ = ("assignments", "depth", "heredoc", "joiner", "targets", "words")

    def __init__(self, depth: int) -> None:
        self.words: list[Word] = []
        self.assignments: list[Word] = []
        self.targets: list[Word] = []  # Files that it is redirected to or from.
        self.heredoc = False
        self.depth = depth  # How many subshells and substitutions enclose it.
        self.joiner = ""  # The operator after it.


class Script:
    def __init__(self, commands: list[Command], heredocs: list[tuple[int, int]]) -> None:
        self.commands = commands  # In the order in which they run.
        self.heredocs = heredocs  # Where each body starts and ends.


_recent: dict[str, Script] = {}  # functools, which has a cache, is too slow an import.
_RECENT_SCRIPTS = 256


def parse(source: str) -> Script:
    """The result is shared between callers, who must not change it."""
    if (script := _recent.get(source)) is None:
        if len(_recent) >= _RECENT_SCRIPTS:
            _recent.clear()
        parser = _Parser(source)
        parser.read_list(0, "")
        script = _recent[source] = Script(parser.commands, parser.heredocs)
    return script


def is_assignment(text: str) -> bool:
    name, equals, _ = text.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _has_wildcard(plain: str) -> bool:
    return "*" in plain or "?" in plain.lstrip("?") or ("[" in plain and plain[-1] != "[")


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        encoded = source.encode("ascii", "replace") + b"'"  # A byte for each character, and an end.
        self.specials = encoded.translate(_TO_QUOTES)
        self.specials_in_quotes = encoded.translate(_TO_QUOTES_IN_QUOTES)
        self.commands: list[Command] = []
        self.heredocs: list[tuple[int, int]] = []
        self.delimiters: list[str] = []  # Of the heredocs whose bodies begin on the next line.

    def read_list(self, depth: int, closer: str) -> None:
        source, command, cases = self.source, Command(depth), 0
        while self.at < len(source):
            char = source[self.at]
            if char in " \t\r":
                self.at += 1
            elif char == "\\" and source.startswith(("\n", "\r\n"), self.at + 1):
                self.at = source.index("\n", self.at) + 1
            elif char == "#":
                self.at = self._find("\n", self.at)
            elif char == closer and not (cases and char == ")"):
                self.at += 1
                break
            elif char == ")":  # It ends a pattern of `case`.
                self.at += 1
                command = Command(depth)
            elif char == "(":
                command = self._read_parentheses(command)
            elif char in "<>" or (char == "&" and source.startswith(">", self.at + 1)):
                self._read_redirect(command, closer)
            elif char in ";&|\n":
                self._read_operator(command)
                command = Command(depth)
            else:
                word = self._read_word(depth, closer)
                if not command.words and not word.quoted:
                    cases = max(0, cases + (word.text == "case") - (word.text == "esac"))
                self._add(command, word)
        self._finish(command)

    def _find(self, text: str, start: int) -> int:
        found = self.source.find(text, start)
        return len(self.source) if found < 0 else found

    def _add(self, command: Command, word: Word) -> None:
        if word.text.isdecimal() and self.source.startswith(("<", ">"), word.end):
            return  # A file descriptor.
        if command.words:
            command.words.append(word)
        elif is_assignment(self.source[word.start : word.end]):
            command.assignments.append(word)
        elif word.quoted or word.text not in _LEADS_A_COMMAND:
            command.words.append(word)

    def _finish(self, command: Command) -> None:
        if (
            command.words[0].text not in _NO_COMMAND
            if command.words
            else command.assignments or command.targets
        ):
            self.commands.append(command)

    def _read_operator(self, command: Command) -> None:
        pair = self.source[self.at : self.at + 2]
        operator = pair if pair in _LONG_OPERATORS else pair[0]
        self.at += len(operator)
        command.joiner = "|" if operator == "|&" else operator
        self._finish(command)
        if operator == "\n":
            self._skip_heredocs()

    def _skip_heredocs(self) -> None:
        for delimiter in self.delimiters:
            start = end = self.at
            while self.at < len(self.source):
                end = self._find("\n", self.at)
                line = self.source[self.at : end].strip()
                if line == delimiter or line.startswith(delimiter + ")"):
                    end, self.at = self.at, self.source.index(delimiter, self.at) + len(delimiter)
                    break
                self.at = min(end + 1, len(self.source))
            self.heredocs.append((start, end))
        self.delimiters = []

    def _read_parentheses(self, command: Command) -> Command:
        if self.source.startswith("()", self.at):  # A function is being defined.
            self.at += 2
            return Command(command.depth)
        if self.source.startswith("((", self.at):
            self.at = self._find("))", self.at) + 2
        elif command.words or (command.assignments and command.assignments[-1].end == self.at):
            self.at = self._find(")", self.at) + 1  # An array, or part of a test or a pattern.
        else:
            self._descend(1, command.depth, ")")
        return command

    def _descend(self, opener: int, depth: int, closer: str) -> None:
        self.at += opener
        if depth < _MAX_NESTING:
            self.read_list(depth + 1, closer)

    def _read_redirect(self, command: Command, closer: str) -> None:
        if self.source.startswith("(", self.at + 1):
            self._descend(2, command.depth, ")")
            return
        operator = next(text for text in _REDIRECTS if self.source.startswith(text, self.at))
        self.at += len(operator)
        while self.source.startswith((" ", "\t"), self.at):
            self.at += 1
        word = self._read_word(command.depth, closer)
        if operator in ("<<", "<<-"):
            command.heredoc = True
            self.delimiters.append(word.text)
        elif word.text and operator != "<<<" and not operator.endswith("&"):
            command.targets.append(word)

    def _read_word(self, depth: int, closer: str) -> Word:
        source, start, size = self.source, self.at, len(self.source)
        end = self.specials.find(b"'", start)
        if end == size or source[end] in _ENDS_A_WORD:  # Most words are as plain as that.
            self.at, plain = end, source[start:end]
            return Word(plain, start, end, False, _has_wildcard(plain))
        parts, quoted, glob = [], False, False
        while self.at < size and (char := source[self.at]) not in _ENDS_A_WORD and char != closer:
            begin = self.at
            if char == "'":
                self.at = self._find("'", begin + 1) + 1
                parts.append(source[begin + 1 : self.at - 1])
            elif char == '"':
                parts.append(self._read_quoted('"', depth))
            elif source.startswith("$'", begin):
                self.at += 1
                parts.append(self._read_quoted("'", depth))
            elif char == "\\":
                self.at += 2
                parts.append(source[begin + 1 : self.at].strip("\n"))
            elif char in "$`":
                parts.append(self._read_expansion(depth))
            else:
                self.at = self.specials.find(b"'", begin)
                parts.append(source[begin : self.at])
                glob = glob or _has_wildcard(parts[-1])
            quoted = quoted or char in "'\"\\"
        self.at = min(self.at, size)
        return Word("".join(parts), start, self.at, quoted, glob)

    def _read_quoted(self, quote: str, depth: int) -> str:
        source, parts = self.source, []
        self.at += 1
        plain = source[self.at : self._find(quote, self.at)]
        if "\\" not in plain and "$" not in plain and "`" not in plain:
            self.at += len(plain) + 1
            return plain
        while self.at < len(source) and (char := source[self.at]) != quote:
            if char == "\\":
                escaped = source[self.at + 1 : self.at + 2]
                parts.append(escaped if escaped in (quote, "\\", "$", "`") else char + escaped)
                self.at += 2
            elif char in "$`" and quote == '"':
                parts.append(self._read_expansion(depth))
            else:
                begin, self.at = self.at, self.specials_in_quotes.find(b"'", self.at + 1)
                parts.append(source[begin : self.at])
        self.at += 1
        return "".join(parts)

    def _read_expansion(self, depth: int) -> str:
        source, start = self.source, self.at
        if source[start] == "`":
            self._descend(1, depth, "`")
        elif source.startswith("$((", start):
            self.at = self._find("))", start) + 2
        elif source.startswith("$(", start):
            self._descend(2, depth, ")")
        elif source.startswith("${", start):
            self.at = self._find("}", start) + 1
        else:
            self.at += 1
        return source[start : self.at]
