"""As much of a match as the problems need."""

from dataclasses import dataclass
from enum import StrEnum

OPENING_OVERS = 5
BALLS_AN_OVER = 6
WICKETS = 10
MOST_OF_ANYTHING = 9999  # runs or balls; more is a mistake
CREDIT = "Match data from Cricsheet (cricsheet.org)."


class Result(StrEnum):
    FIRST = "team1"  # the side that batted first won
    SECOND = "team2"
    TIE = "tie"  # even if a super over followed
    NONE = "no result"


@dataclass(frozen=True)
class Innings:
    team: str
    runs: int
    balls: int  # legal ones
    opening_runs: tuple[int, ...]  # in each of the opening overs that was begun
    opening_wickets: int
    falls: tuple[int, ...]  # the score at each wicket


@dataclass(frozen=True)
class Match:
    id: str
    date: str  # year-month-day
    competition: str
    result: Result
    rain_rule: bool  # the target was revised, as by Duckworth and Lewis
    innings: tuple[Innings, ...]
    source: str = CREDIT
