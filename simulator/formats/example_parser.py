"""Lens's text example files.

file       = [int [int]] {"proc:" block | setting} [";"] {example}
example    = {"name:" block | "freq:" value | "proc:" block | int} {event-list | field} ";"
event-list = "[" {"*" | int | int "-" int} {"proc:" block | setting} "]"
field      = ("I:" | "T:" | "B:") {number} {range} | ("i:" | "t:" | "b:") units {range}
range      = "(" {group | int} ")" {number} | "{" {group | number} "}" units
units      = "*" | {int | int "-" int}
"""

from dataclasses import replace

import numpy as np

from simulator.formats.example_events import SETTINGS, Events, Schedule
from simulator.formats.example_headers import check_frequency, check_setting, header_set, with_notes
from simulator.formats.example_ranges import NUMBERS, UNITS, Bracket, Data, Rows
from simulator.formats.example_spans import as_spans
from simulator.formats.files import as_text
from simulator.formats.numbers import as_number
from simulator.formats.scanner import END, GAP, MOST_DIGITS, NUMBER, CutShort, Scanner, token
from simulator.model.arrays import Integers
from simulator.model.errors import SimulatorError, located
from simulator.model.examples import NO_FIELD, NO_GROUP, Defaults, ExampleSet

SETTING = token(f"({'|'.join(SETTINGS)}|proc):")
EXAMPLE_KEYWORD = token("(name|freq|proc):")
FIELDS = token(rf"((?:[ITB]:{GAP}{NUMBERS}|[itb]:{GAP}{UNITS})++)")
DENSE_ROW, SPARSE_ROW = token(f"({NUMBERS})"), token(f"({UNITS})")
SPARSE_VALUE, LIKE_A_NUMBER = token(f"(?!(?i:-?nan))({NUMBER})"), token(r"(?=-?\.?[0-9])")
SEMICOLON, STAR, DASH = token(";"), token(r"\*"), token("-")
OPEN_LIST, CLOSE_LIST = token(r"\["), token(r"\]")
CLOSE_DENSE, CLOSE_SPARSE = token(r"\)"), token(r"\}")

ADVICE = {  # for what is found where the data of an example should go on
    r"[-.0-9]*,": "Separate numbers with spaces, and write decimals with a point.",
    r"name:|freq:|\Z": "Each example ends with ';'.",
    rf"{'|'.join(SETTINGS)}": "A setting goes before the first example, or in an event's [ ].",
    rf"[0-9]{{{MOST_DIGITS + 1}}}": "That number is too large.",
    r"[-.*0-9]": "Values follow 'I:' or 'T:'. Unit numbers, such as 0 3-7, follow 'i:' or 't:'.",
}


class TextReader:
    """Reads a text that may arrive in parts: first its header, then any number of examples."""

    def __init__(self, source: str, text: str | None = None) -> None:
        self._scanner = Scanner(text or "", source)
        self._is_whole = text is not None
        self._unscanned = bytearray()
        self._dropped_note = ""

    @property
    def waiting(self) -> int:
        return len(self._unscanned) + len(self._scanner.text) - self._scanner.position

    def feed(self, data: bytes) -> None:
        # Up to a semicolon no character, line end or number can be cut in two.
        self._unscanned += data
        self._is_whole = not data
        if self._is_whole or b";" in data:
            end = len(self._unscanned) if self._is_whole else self._unscanned.rindex(b";") + 1
            with located(self._scanner.source):
                self._scanner.extend(as_text(bytes(self._unscanned[:end])))
            del self._unscanned[:end]

    def header(self, name: str, defaults: Defaults) -> ExampleSet | None:
        scanner = self._scanner
        scanner.position = 0
        try:
            sizes = scanner.whole_number(), scanner.whole_number()  # obsolete, but in old files
            settings, procs = read_settings(scanner)
        except CutShort:
            if self._is_whole:
                raise
            return None
        if not scanner.take(SEMICOLON) and scanner.take(END) and not self._is_whole:
            return None
        header = header_set(name, scanner.source, defaults, settings, procs)
        if not (dropped := " ".join(str(size) for size in sizes if size is not None)):
            return header
        self._dropped_note = (
            f"The '{dropped}' that starts the file is ignored, as it is in Lens. "
            "If it counts the first example's events, put ';' before it."
        )
        return replace(header, notes=(f"{header.source}: {self._dropped_note}", *header.notes))

    def examples(self, header: ExampleSet, limit: float) -> ExampleSet:
        scanner = self._scanner
        scanner.settle()
        parser, start, done = Parser(scanner, self._dropped_note), scanner.position, 0
        try:
            while done < limit and parser.read_example():
                done += 1
        except CutShort:
            if self._is_whole:
                raise
            scanner.position = start
            return self.examples(header, done)
        if not done:
            return header
        self._dropped_note = ""
        return parser.finish(header)


def read_settings(scanner: Scanner) -> tuple[dict[str, float], list[str]]:
    """The settings and the procs of the set's header, or of an event list."""
    settings, procs = {}, []
    while keyword := scanner.take(SETTING):
        if keyword[1] == "proc":
            procs.append(scanner.block("a script in braces"))
        else:
            name, value = SETTINGS[keyword[1]], scanner.value(keyword[1])
            settings[name] = check_setting(name, value, keyword.start(1), scanner.error)
    return settings, procs


class Parser:
    """Checks examples against the grammar, one at a time. `finish` then reads all their data."""

    def __init__(self, scanner: Scanner, dropped_note: str) -> None:
        self._scanner, self._dropped_note = scanner, dropped_note
        self._events, self._rows = Events(), Rows()
        self._groups: dict[str, int] = {}
        self._names: list[str] = []
        self._frequencies: list[float] = []
        self._example_procs: dict[int, str] = {}

    def read_example(self) -> bool:
        """Read one more example, if there is one."""
        scanner = self._scanner
        before = scanner.position
        if scanner.next_position() == len(scanner.text):
            scanner.position = before  # a comment may go on in the part that is to come
            return False
        self._example_header()
        while True:
            if fields := scanner.take(FIELDS):
                self._rows.add_fields(fields.start(1), fields[1])
                while scanner.text.startswith(("(", "{"), scanner.position):
                    self._range()
            if scanner.take(SEMICOLON):
                return True
            if scanner.take(OPEN_LIST):
                self._event_list()
            elif not fields:
                raise scanner.expected("'I:', 'T:', 'B:', '[' or ';'", self._advice())

    def finish(self, header: ExampleSet) -> ExampleSet:
        data = self._rows.finish()
        with located(self._scanner.source):
            schedule = Schedule(self._events, header.defaults)
        field_positions = self._give_fields(data, schedule)
        spans, positions, values = as_spans(
            data.ranges, data.dense_values, data.entries, self._scanner.error
        )
        examples = replace(
            header,
            names=tuple(self._names),
            frequencies=np.array(self._frequencies, np.float32),
            event_starts=schedule.starts,
            events=schedule.events,
            span_starts=np.append(positions.searchsorted(field_positions), len(spans)),
            spans=spans,
            values=values,
            groups=tuple(self._groups),
            example_procs=self._example_procs,
            event_procs=self._events.procs,
            lines=self._scanner.lines(field_positions),
        )
        return with_notes(examples)

    def _give_fields(self, data: Data, schedule: Schedule) -> Integers:
        """Give fields to events and active values to sparse ranges. Return where the fields are."""
        ranges = data.ranges
        has_brackets = np.append(~data.opens_field, False)[1:]
        filled = data.opens_field & ((ranges.size > 0) | has_brackets)
        numbers = np.where(filled, np.cumsum(filled) - 1, NO_FIELD)
        active = np.zeros(len(filled), np.float32)
        for side, setting, gives in (
            ("targets", "active_target", data.gives_targets),
            ("inputs", "active_input", data.gives_inputs),  # last, as `b:` takes this value
        ):
            positions = ranges.position[gives]
            events = schedule.give(side, positions, numbers[gives], self._misplaced)
            active[gives] = schedule.setting(setting, events, positions)
        of_its_field = active[data.opens_field][np.cumsum(data.opens_field) - 1]
        np.copyto(ranges.value, of_its_field, where=~data.has_own_value)
        return ranges.position.compress(filled)

    def _example_header(self) -> None:
        scanner, name, frequency, size = self._scanner, "", 1.0, 1
        start = scanner.position
        while True:
            if keyword := scanner.take(EXAMPLE_KEYWORD):
                if keyword[1] == "name":
                    name = scanner.block("a name")
                elif keyword[1] == "proc":
                    self._example_procs[len(self._names)] = scanner.block("a script in braces")
                else:
                    frequency = check_frequency(
                        scanner.value("freq"), keyword.start(1), scanner.error
                    )
            elif (number := scanner.whole_number()) is not None:
                size = number
            else:
                break
        try:
            self._events.add_example(start, size)
        except SimulatorError as problem:
            raise scanner.error(problem, start) from None
        self._names.append(name)
        self._frequencies.append(frequency)

    def _event_list(self) -> None:
        scanner, start = self._scanner, self._scanner.position - 1
        spans = []
        while span := self._event_span():
            spans.append(span)
        settings, procs = read_settings(scanner)
        if not scanner.take(CLOSE_LIST):
            raise scanner.expected("a setting such as 'max:', or ']'")
        try:
            self._events.add_list(start, spans, settings, procs[-1] if procs else None)
        except SimulatorError as problem:
            raise self._misplaced(str(problem), start) from None

    def _event_span(self) -> range | None:
        scanner, start = self._scanner, self._scanner.next_position()
        if scanner.take(STAR):
            return range(len(self._events.example))
        if (first := scanner.whole_number()) is None:
            return None
        if not scanner.take(DASH):
            return range(first, first + 1)
        if (last := scanner.whole_number()) is None:
            raise scanner.expected("the number of an event")
        if last <= first:
            raise scanner.error(f"The span {first}-{last} must end above its start.", start)
        return range(first, last + 1)

    def _range(self) -> None:
        scanner, start = self._scanner, self._scanner.position
        opener = scanner.text[start]
        scanner.position += 1
        group, first, value = "", None, None
        if opener == "(":
            group, first = self._dense_bracket()
        else:
            group, value = self._sparse_bracket()
        row = scanner.take(DENSE_ROW if opener == "(" else SPARSE_ROW)
        units = row[1] if row else ""
        number = self._groups.setdefault(group, len(self._groups)) if group and units else NO_GROUP
        self._rows.add_range(start, opener, Bracket(number, first, value), units)

    def _dense_bracket(self) -> tuple[str, int | None]:
        scanner, group, first = self._scanner, "", None
        while not scanner.take(CLOSE_DENSE):
            if (number := scanner.whole_number()) is not None:
                first = number
            elif scanner.take(LIKE_A_NUMBER):
                raise scanner.expected("the number of a unit, counted from 0,")
            else:
                group = scanner.block("a group, a first unit or ')'")
        return group, first

    def _sparse_bracket(self) -> tuple[str, float | None]:
        scanner, group, value = self._scanner, "", None
        while not scanner.take(CLOSE_SPARSE):
            if number := scanner.take(SPARSE_VALUE):
                value = as_number(number[1])
            else:
                group = scanner.block("a group, a value or '}'")
        return group, value

    def _advice(self) -> str:
        scanner = self._scanner
        for pattern, advice in ADVICE.items():
            if token(pattern).match(scanner.text, scanner.position):
                return advice
        return ""

    def _misplaced(self, problem: str, position: int) -> SimulatorError:
        """The first example may lack an event because its count was dropped."""
        in_first = all(position < start for start in self._events.example_positions[1:2])
        return self._scanner.error(f"{problem} {self._dropped_note * in_first}", position)
