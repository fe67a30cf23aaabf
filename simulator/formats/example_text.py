"""Lens's text example files.

file       = [int [int]] {"proc:" block | setting} [";"] {example}
example    = {"name:" block | "freq:" value | "proc:" block | int} {event-list | field} ";"
event-list = "[" {"*" | int | int "-" int} {"proc:" block | setting} "]"
field      = ("I:" | "T:" | "B:") {number} {range} | ("i:" | "t:" | "b:") units {range}
range      = "(" {group | int} ")" {number} | "{" {group | number} "}" units
units      = "*" | {int | int "-" int}
"""

import math
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np

from simulator.formats.example_events import Events, NoSuchEvent
from simulator.formats.example_ranges import NUMBERS, UNITS, Ranges, as_number
from simulator.formats.files import as_text, locate, read_bytes
from simulator.formats.scanner import END, GAP, MOST_DIGITS, NUMBER, Scanner, token
from simulator.model.errors import SimulatorError, located
from simulator.model.examples import NO_FIELD, NO_GROUP, TIMES, Defaults, ExampleSet
from simulator.model.parameters import LARGEST, PARAMETERS

BINARY_MARK = b"\xaa\xaa\xaa\xaa"
SETTINGS = {
    "max": "max_time",
    "min": "min_time",
    "grace": "grace_time",
    "defI": "default_input",
    "actI": "active_input",
    "defT": "default_target",
    "actT": "active_target",
}

SETTING = token(f"({'|'.join(SETTINGS)}|proc):")
EXAMPLE_KEYWORD = token("(name|freq|proc):")
FIELD = token(rf"((?P<dense>[ITB])|[itb]):{GAP}((?(dense){NUMBERS}|{UNITS}))")
DENSE_ROW, SPARSE_ROW = token(f"({NUMBERS})"), token(f"({UNITS})")
SPARSE_VALUE, LIKE_A_NUMBER = token(f"(?!(?i:-?nan))({NUMBER})"), token(r"(?=-?\.?[0-9])")
SEMICOLON, STAR, DASH = token(";"), token(r"\*"), token("-")
OPEN_LIST, CLOSE_LIST = token(r"\["), token(r"\]")
OPEN_DENSE, CLOSE_DENSE = token(r"\("), token(r"\)")
OPEN_SPARSE, CLOSE_SPARSE = token(r"\{"), token(r"\}")

ADVICE = {  # for what is found where the data of an example should go on
    r"[-.0-9]*,": "Separate numbers with spaces, and write decimals with a point.",
    r"name:|freq:|\Z": "Each example ends with ';'.",
    rf"{'|'.join(SETTINGS)}": "A setting goes before the first example, or in an event's [ ].",
    rf"[0-9]{{{MOST_DIGITS + 1}}}": "That number is too large.",
    r"[-.*0-9]": "Values follow 'I:' or 'T:'. Unit numbers, such as 0 3-7, follow 'i:' or 't:'.",
}


def read_examples(path: Path, name: str) -> ExampleSet:
    path = locate(path)
    data = read_bytes(path)
    with located(path):
        if data.startswith(BINARY_MARK):
            raise SimulatorError("This is a binary example file. Save it from Lens as text.")
        text = as_text(data)
    return parse_examples(text, name, source=str(path))


def parse_examples(text: str, name: str, source: str = "examples") -> ExampleSet:
    """The set that `text` describes. Messages call the text `source`."""
    parser = Parser(Scanner(text, source))
    while parser.read_example():
        pass
    return parser.finish(name)


class Parser:
    """Reads the set's header when it is made, and then one example at a time."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        sizes = scanner.whole_number(), scanner.whole_number()  # obsolete, but old files have them
        self._dropped = " ".join(str(size) for size in sizes if size is not None)
        header, self._proc = self._settings()
        scanner.take(SEMICOLON)

        self._times = {t: header[t] for t in TIMES if not math.isnan(header.get(t, math.nan))}
        self._defaults = {key: header.get(key, usual) for key, usual in asdict(Defaults()).items()}
        self._events = Events(self._defaults)
        self._ranges = Ranges(scanner)
        self._names: list[str] = []
        self._frequencies: list[float] = []
        self._example_procs: dict[int, str] = {}
        self._field_positions: list[int] = []

    def read_example(self) -> bool:
        """Read one more example, if there is one."""
        scanner = self._scanner
        if scanner.take(END):
            return False
        self._example_header()
        while True:
            if field := scanner.take(FIELD):
                self._field(field)
            elif scanner.take(SEMICOLON):
                return True
            elif scanner.take(OPEN_LIST):
                self._event_list()
            else:
                raise scanner.expected("'I:', 'T:', 'B:', '[' or ';'", self._advice())

    def finish(self, name: str) -> ExampleSet:
        spans, positions, values = self._ranges.finish()
        span_starts = np.append(np.searchsorted(positions, self._field_positions), len(spans))
        defaults = {key: None if math.isnan(v) else v for key, v in self._defaults.items()}
        source = Path(self._scanner.source).name
        return ExampleSet(
            name=name,
            names=tuple(self._names),
            frequencies=np.array(self._frequencies, np.float32),
            event_starts=np.array(self._events.starts, np.int64),
            events=self._events.finish(),
            span_starts=span_starts.astype(np.int64),
            spans=spans,
            values=values,
            groups=self._ranges.groups,
            settings=self._times,
            defaults=Defaults(**defaults),
            proc=self._proc or "",
            example_procs=self._example_procs,
            event_procs=self._events.procs,
            source=source,
            lines=self._scanner.lines(self._field_positions),
            notes=tuple(f"{source}: {note}" for note in self._notes()),
        )

    # Headers and event lists

    def _settings(self) -> tuple[dict[str, float], str | None]:
        """The settings and the proc of the set's header, or of an event list."""
        scanner, settings, proc = self._scanner, {}, None
        while keyword := scanner.take(SETTING):
            if keyword[1] == "proc":
                proc = scanner.block("a script in braces")
                continue
            name, value = SETTINGS[keyword[1]], scanner.value(keyword[1])
            if name in TIMES and not math.isnan(value):
                try:
                    PARAMETERS[name].checked(value)
                except SimulatorError as problem:
                    raise scanner.error(problem, keyword.start(1)) from None
            settings[name] = value
        return settings, proc

    def _example_header(self) -> None:
        scanner, name, frequency, size = self._scanner, "", 1.0, 1
        start = scanner.next_position()
        while True:
            if (number := scanner.whole_number()) is not None:
                size = number
            elif not (keyword := scanner.take(EXAMPLE_KEYWORD)):
                break
            elif keyword[1] == "name":
                name = scanner.block("a name")
            elif keyword[1] == "proc":
                self._example_procs[len(self._names)] = scanner.block("a script in braces")
            elif not 0 <= (frequency := scanner.value("freq")) <= LARGEST**2:
                raise scanner.error(f"{frequency:g} cannot be a frequency.", keyword.start(1))
        if size == 0:
            raise scanner.error("An example needs at least 1 event, not 0.", start)
        try:
            self._events.begin_example(size)
        except SimulatorError as problem:
            raise scanner.error(problem, start) from None
        self._names.append(name)
        self._frequencies.append(frequency)

    def _event_list(self) -> None:
        scanner, start = self._scanner, self._scanner.position - 1
        spans = []
        while span := self._event_span():
            spans.append(span)
        try:
            selected = self._events.select(spans)
        except SimulatorError as problem:
            raise self._misplaced(problem, start) from None
        settings, proc = self._settings()
        if not scanner.take(CLOSE_LIST):
            raise scanner.expected("a setting such as 'max:', or ']'")
        for name, value in settings.items():
            for event in selected:
                self._events.settings[name][event] = value
        if proc is not None:
            self._events.procs |= dict.fromkeys(selected, proc)

    def _event_span(self) -> range | None:
        scanner, start = self._scanner, self._scanner.next_position()
        if scanner.take(STAR):
            return range(len(self._events.inputs.example))
        if (first := scanner.whole_number()) is None:
            return None
        if not scanner.take(DASH):
            return range(first, first + 1)
        if (last := scanner.whole_number()) is None:
            raise scanner.expected("the number of an event")
        if last <= first:
            raise scanner.error(f"The span {first}-{last} must end above its start.", start)
        return range(first, last + 1)

    # Data

    def _field(self, field: re.Match[str]) -> None:
        scanner, events = self._scanner, self._events
        (letter, is_dense, row), position = field.groups(), field.start(1)
        has_brackets = scanner.text.startswith(("(", "{"), scanner.position)
        number = NO_FIELD
        if row or has_brackets:
            number = len(self._field_positions)
            self._field_positions.append(position)
        try:
            if letter not in "Ii":
                active = events.settings["active_target"][events.targets.give(number)]
            if letter not in "Tt":
                active = events.settings["active_input"][events.inputs.give(number)]
        except SimulatorError as problem:
            raise self._misplaced(problem, position) from None
        if row and is_dense:
            self._ranges.add_dense(position, row, NO_GROUP, None)
        elif row:
            self._ranges.add_sparse(position, row, NO_GROUP, active)
        while has_brackets:
            has_brackets = self._dense_range() or self._sparse_range(active)

    def _dense_range(self) -> bool:
        scanner, group, first = self._scanner, "", None
        if not scanner.take(OPEN_DENSE):
            return False
        start = scanner.position - 1
        while not scanner.take(CLOSE_DENSE):
            if (number := scanner.whole_number()) is not None:
                first = number
            elif scanner.take(LIKE_A_NUMBER):
                raise scanner.expected("the number of a unit, counted from 0,")
            else:
                group = scanner.block("a group, a first unit or ')'")
        if (row := scanner.take(DENSE_ROW)) and row[1]:
            self._ranges.add_dense(start, row[1], self._ranges.group(group), first)
        return True

    def _sparse_range(self, value: float) -> bool:
        scanner, group = self._scanner, ""
        if not scanner.take(OPEN_SPARSE):
            return False
        start = scanner.position - 1
        while not scanner.take(CLOSE_SPARSE):
            if number := scanner.take(SPARSE_VALUE):
                value = as_number(number[1])
            else:
                group = scanner.block("a group, a value or '}'")
        if (row := scanner.take(SPARSE_ROW)) and row[1]:
            self._ranges.add_sparse(start, row[1], self._ranges.group(group), value)
        return True

    # What the user is told

    def _advice(self) -> str:
        scanner = self._scanner
        for pattern, advice in ADVICE.items():
            if token(pattern).match(scanner.text, scanner.position):
                return advice
        return ""

    def _misplaced(self, problem: SimulatorError, position: int) -> SimulatorError:
        lost_its_count = (
            isinstance(problem, NoSuchEvent) and self._dropped and len(self._names) == 1
        )
        cause = self._dropped_note() if lost_its_count else ""
        return self._scanner.error(f"{problem} {cause}", position)

    def _dropped_note(self) -> str:
        return (
            f"The '{self._dropped}' that starts the file is ignored, as it is in Lens. "
            "If it counts the first example's events, put ';' before it."
        )

    def _notes(self) -> list[str]:
        notes = [self._dropped_note()] if self._dropped else []
        if self._proc or self._example_procs or self._events.procs:
            notes.append("Its Tcl procs are kept, but they are not run.")
        return notes
