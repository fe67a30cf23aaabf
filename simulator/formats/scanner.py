"""The tokens of Lens's text files, and errors that point at them."""

import re

import numpy as np

from simulator.model.arrays import Integers
from simulator.model.errors import SimulatorError

DEEPEST_NESTING = 200
MOST_DIGITS = 9  # so that a count or a unit number fits 32 bits
MOST_QUOTED = 30

GAP = r"\s*+(?:#[^\n]*+\s*+)*+"  # white space and comments
DECIMAL = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+"
NUMBER = rf"(?:-?{DECIMAL}|-?(?i:nan)|-(?=[\s;}}]|\Z))"  # a lone dash is no value
COMMENT = re.compile(r"#[^\n]*")
CLOSERS = {"{": "}", "(": ")", "[": "]", '"': '"'}


def token(pattern: str) -> re.Pattern[str]:
    """A pattern that first skips white space and comments."""
    return re.compile(f"{GAP}(?:{pattern})")


ANYTHING = token("")
END = token(r"\Z")
WHOLE = token(r"([0-9]++)(?!\.)")
VALUE = token(rf"([-+]?(?:{DECIMAL}|(?i:nan|inf(?:inity)?)))|-(?=[\s;\]]|\Z)|(?=;)")
PLAIN = r"""[^{}()\[\]"\\#\r]*+"""  # text that braces hold just as it is
WORD_OR_PLAIN = token(rf"""([^\s{{}}()\[\]"]+)|\{{({PLAIN})\}}""")
OPENER = token(r"""([{(\["])""")
INSIDE_BLOCK = re.compile(r"""(?m:^#.*\n?)|\\(?s:.)|[{}()\[\]"]""")
COMMENT_LINE = re.compile(r"(?<=\n)#.*\n?")


class CutShort(SimulatorError):
    """The data ends in the middle of something. If it is a stream's, the rest may yet come."""


class Scanner:
    """A place in a text, which moves forward as tokens are taken."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = "", source
        self.position = 0
        self._settled, self._line, self._column = 0, 1, 1  # places are counted on from here
        self.extend(text)

    def extend(self, text: str) -> None:
        """Add to the end of the text, and drop what is settled."""
        self.text = self.text[self._settled :] + text.replace("\r\n", "\n").replace("\r", "\n")
        self.position, self._settled = self.position - self._settled, 0

    def settle(self) -> None:
        """Nothing before the present position will be needed again."""
        self._line, self._column = self._place(self.position)
        self._settled = self.position

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def next_position(self) -> int:
        """Where the next token starts."""
        self.take(ANYTHING)
        return self.position

    def whole_number(self) -> int | None:
        """The whole number that comes next, if one does."""
        if not (found := self.take(WHOLE)):
            return None
        if len(digits := found[1].lstrip("0")) > MOST_DIGITS:
            raise self.error(f"{self.quote(found.start(1))} is too large.", found.start(1))
        return int(digits or 0)

    def value(self, keyword: str) -> float:
        """The number after a keyword. NaN is no value."""
        if not (found := self.take(VALUE)):
            raise self.expected(f"a number after '{keyword}:'")
        return float(found[1] or "nan")

    def block(self, what: str) -> str:
        """A bare word, or a bracketed text less its outer pair."""
        if simple := self.take(WORD_OR_PLAIN):
            return simple[1] or simple[2]
        if not (opener := self.take(OPENER)):
            raise self.expected(what)
        awaited = [CLOSERS[opener[1]]]
        for found in INSIDE_BLOCK.finditer(self.text, opener.end()):
            mark = found[0]
            if mark == awaited[-1]:
                awaited.pop()
            elif mark in CLOSERS:
                awaited.append(CLOSERS[mark])
            elif mark in CLOSERS.values():
                problem = f"Expected '{awaited[-1]}' but found '{mark}'. Brackets must balance."
                raise self.error(problem, found.start())
            if not awaited:
                self.position = found.end()
                return COMMENT_LINE.sub("", self.text[opener.end() : found.start()])
            if len(awaited) > DEEPEST_NESTING:
                raise self.error(f"Brackets nest more than {DEEPEST_NESTING} deep.", found.start())
        raise CutShort(self.error(f"This '{opener[1]}' is never closed.", opener.start(1)))

    def lines(self, positions: Integers) -> Integers:
        """The line, counted from 1, of each position that has been passed."""
        passed = self.text[self._settled : self.position].encode("ascii", "replace")
        breaks = np.flatnonzero(np.frombuffer(passed, np.uint8) == ord("\n"))
        return np.searchsorted(breaks, positions - self._settled).astype(np.int64) + self._line

    def quote(self, position: int) -> str:
        words = self.text[position : position + MOST_QUOTED].split()
        return repr(words[0]) if words else "the end of the file"

    def expected(self, what: str, advice: str = "") -> SimulatorError:
        position = self.next_position()
        error = self.error(f"Expected {what} but found {self.quote(position)}. {advice}", position)
        return CutShort(error) if position == len(self.text) else error

    def error(self, problem: object, position: int) -> SimulatorError:
        line, column = self._place(position)
        return SimulatorError(f"{self.source}, line {line}, column {column}: {problem}".rstrip())

    def _place(self, position: int) -> tuple[int, int]:
        if breaks := self.text.count("\n", self._settled, position):
            return self._line + breaks, position - self.text.rfind("\n", 0, position)
        return self._line, self._column + position - self._settled
