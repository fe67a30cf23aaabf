"""Reading a table that has a row for each match."""

import datetime
from collections.abc import Callable
from typing import TypeVar

from simulator.datasets.cricket.matches import Innings, Match, Result
from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.numerals import is_missing, read_number
from simulator.model.sheets import Sheet

Read = TypeVar("Read")


def matches_in(sheet: Sheet) -> list[Match]:
    return [_match(sheet, row) for row in range(len(sheet))]


def whole_numbers(text: str) -> tuple[int, ...]:
    """Such as `12 40 41`."""
    numbers = text.replace(",", " ").split()
    if not all(number.isdecimal() and len(number) < 5 for number in numbers):
        raise SimulatorError(f"'{text}' should be whole numbers with spaces between them.")
    return tuple(map(int, numbers))


def _match(sheet: Sheet, row: int) -> Match:
    def cell(name: str, read: Callable[[str], Read]) -> Read:
        text = sheet.columns[heading := sheet.heading(name)][row]
        with located(sheet.place(row, heading)):
            return read("" if is_missing(text) else text)

    def whole(text: str) -> int:
        if not ((number := read_number(text, sheet.decimal)).is_integer() and number >= 0):
            raise SimulatorError(f"'{text}' should be a whole number.")
        return int(number)

    innings = tuple(
        Innings(
            cell(f"team{n}", str),
            cell(f"i{n}_runs", whole),
            cell(f"i{n}_balls", whole),
            cell(f"i{n}_over_runs", whole_numbers),
            cell(f"i{n}_wickets_5_overs", whole),
            cell(f"i{n}_fall", whole_numbers),
        )
        for n in (1, 2)
        if cell(f"i{n}_runs", bool)
    )
    known = cell("match_id", str), cell("date", _date), cell("event", str), cell("result", _result)
    return Match(*known, cell("method", bool), innings)


def _date(text: str) -> str:
    try:
        return str(datetime.datetime.fromisoformat(text).date())
    except ValueError:
        raise SimulatorError(f"'{text}' should be year-month-day, as in 2023-11-19.") from None


def _result(text: str) -> Result:
    try:
        return Result(text.casefold())
    except ValueError:
        raise unknown("result", text, Result) from None
