"""The cricket commands as a table, from which a window can make a menu and its forms."""

from typing import Literal, NamedTuple

from simulator.datasets.cricket.leaks import SWITCHES
from simulator.datasets.cricket.matches import CREDIT
from simulator.datasets.cricket.problems import PROBLEMS, problem_of
from simulator.model.errors import SimulatorError
from simulator.model.network import Network
from simulator.simulation.cricket import CRICSHEET, WAYS


class Blank(NamedTuple):
    """One keyword of a command. A blank that is left at a default of None is not passed."""

    keyword: str
    label: str
    kind: Literal["whole", "share", "text", "choice", "set", "competition", "open", "save"]
    default: str | float | None = None
    choices: tuple[str, ...] = ()  # those of a `competition` are in the chosen set's tag


class Entry(NamedTuple):
    label: str
    command: str
    help: str
    blanks: tuple[Blank, ...]
    problems: tuple[str, ...] = tuple(PROBLEMS)


MATCHES = Blank("name", "Matches", "set")
ENTRIES = (
    Entry(
        "Simulate Matches",
        "simulate_matches",
        "Draw matches ball by ball. They are not real.",
        (Blank("matches", "Matches", "whole", 2000),),
    ),
    Entry(
        "Import Matches",
        "import_matches",
        "Read Cricsheet's JSON (a file, a folder or a zip), or a table of matches.",
        (Blank("path", "From", "open"),),
    ),
    Entry(
        "Download from Cricsheet",
        "download_matches",
        f"Fetch {CRICSHEET}. {CREDIT} See that site for its terms.",
        (Blank("path", "Save as", "save", "odis_json.zip"),),
    ),
    Entry(
        "Split Matches",
        "split_matches",
        "Hold out matches at random, the latest ones, or a competition.",
        (
            MATCHES,
            Blank("by", "By", "choice", "match", WAYS),
            Blank("validation", "Validation", "share", 0.2),
            Blank("test", "Test", "share", 0.2),
            Blank("competition", "Competition", "competition"),
            Blank("year", "Its year", "whole"),
            Blank("most_trained", "Most training matches", "whole"),
        ),
    ),
    Entry(
        "Look for the Leak",
        "switch_leak",
        " ".join(f"{switch}: {meaning}" for switch, meaning in SWITCHES.items()),
        (MATCHES, Blank("switch", "Switch", "choice", "random-digits", tuple(SWITCHES))),
        ("winner",),
    ),
    Entry(
        "Type an Innings",
        "type_innings",
        "Predict a total from the first five overs.",
        (
            Blank("runs", "Runs in each over", "text", "4 2 7 0 9"),
            Blank("wickets", "Wickets", "whole", 0),
        ),
        ("score",),
    ),
    Entry(
        "Type a Match",
        "type_match",
        "Predict the winner from each side's score at each wicket that it lost.",
        (
            Blank("first", "Batting first", "text", ""),
            Blank("second", "Batting second", "text", ""),
        ),
        ("winner",),
    ),
    Entry(
        "Predict Matches",
        "predict_matches",
        "List each prediction with its probabilities.",
        (Blank("on", "Set", "set"),),
    ),
    Entry(
        "Save Predictions",
        "save_match_predictions",
        "Write that list as CSV.",
        (Blank("path", "Save as", "save", "predictions.csv"), Blank("on", "Set", "set")),
    ),
)


def entries_for(network: Network) -> list[Entry]:
    """Those that suit a network; none, unless it has the units for one of the problems."""
    try:
        problem = problem_of(network)
    except SimulatorError:
        return []
    return [entry for entry in ENTRIES if problem in map(PROBLEMS.get, entry.problems)]
