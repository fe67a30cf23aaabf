"""The commands that turn cricket matches into examples, for any network with the right units."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from simulator.cricket import cricsheet, leaks, match_splits, problems, scorecards, typed_table
from simulator.cricket.columns import essential
from simulator.cricket.problems import MatchSummary, problem_of
from simulator.cricket.simulated import MATCH_COUNT, simulated_matches
from simulator.datasets import splits
from simulator.engine.scoring.answers import OFF, ON
from simulator.engine.trace import Response
from simulator.formats.archives import can_have_members, members
from simulator.formats.files import require_writable, write_bytes
from simulator.formats.tables import write_table
from simulator.model.array_examples import examples_from_arrays
from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.event_values import SideUnits
from simulator.model.example_edits import joined
from simulator.model.examples import ExampleSet, selected
from simulator.model.network import Group, Network
from simulator.model.read_options import ReadOptions
from simulator.model.sheets import Sheet
from simulator.simulation.command import command
from simulator.simulation.commands.tables import as_sheet
from simulator.simulation.commands.whole_sets import use_split
from simulator.simulation.predictions import Prediction
from simulator.simulation.simulation import Simulation
from simulator.simulation.state import FilePath

CRICSHEET_URL = "https://cricsheet.org/downloads/odis_json.zip"
SPLIT_TAGS = ("match", "date", "competition")  # the tags by which matches can be split
TYPED_SET = "typed"
Numbers = str | Sequence[int]  # as in "12 40 41"


# Matches


@command()
def simulate_matches(simulation: Simulation, matches: int = 2000) -> MatchSummary:
    """Simulate matches ball by ball from the seed, as the set `simulated`, and summarise them.

    Args:
        matches: How many matches to simulate. The last 48 are the `Simulated cup`.

    Example:
        >>> sim = simulator.load("cricket-score")
        >>> simulator.cricket.simulate_matches(sim, 100).examples
        200
    """
    made = simulated_matches(
        int(MATCH_COUNT.checked(matches)), np.random.default_rng(simulation.seed)
    )
    summary = MatchSummary()
    examples = problems.encode("simulated", made, problem_of(simulation.network), summary)
    return _put_matches(simulation, examples, summary)


@command()
def import_matches(
    simulation: Simulation,
    path: FilePath,
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> MatchSummary:
    """Make a set from a file of matches, and return a summary of it.

    Args:
        path: Cricsheet's JSON (a file, a folder or a zip), or a table with a row for each match.
        name: The name of the new set. By default it is `cricsheet`, or the name of a table's file.
        columns: A table's own headings for any columns, as in `{"result": "Won by"}`.

    Example:
        >>> import json, pathlib
        >>> overs = [{"deliveries": [{"runs": {"total": 1}}] * 6}] * 5
        >>> info = {"dates": ["2023-11-19"], "match_type": "ODI", "outcome": {"winner": "Kent"}}
        >>> innings = [{"team": team, "overs": overs} for team in ("Kent", "Essex")]
        >>> _ = pathlib.Path("final.json").write_text(json.dumps(dict(info=info, innings=innings)))
        >>> sim = simulator.load("cricket-score")
        >>> simulator.cricket.import_matches(sim, "final.json").explanation
        '1 match gave 2 examples. Match data from Cricsheet (cricsheet.org).'
    """
    examples, summary = read_matches(simulation.network, path, columns)
    return _put_matches(simulation, replace(examples, name=name or examples.name), summary)


@command(label=lambda *_, **__: "Enter matches")
def enter_matches(
    simulation: Simulation, rows: Sequence[Sequence[object]], test: float = 0.2
) -> MatchSummary:
    """Make the set `my-matches` from rows of a table, and train and test on parts of it.

    Args:
        rows: A list of cells for each match, in the order of the template's columns.
        test: The fraction of the matches to hold out for testing.

    Example:
        >>> sim = simulator.load("cricket-winner")
        >>> rows = [["Kent", "23 61 118", "Essex", "15 72", "Essex"]]
        >>> simulator.cricket.enter_matches(sim, rows, test=0).examples, sim.training_set
        (1, 'my-matches-training')
    """
    simulation.state.require_idle()
    examples, summary = typed_table.encode(rows, problem_of(simulation.network))
    split = splits.by_share(examples.tags["match"], 0, test, simulation.seed, "match")
    _put_matches(simulation, examples, summary)
    use_split(simulation.state, examples.name, split)
    return summary


@command()
def save_match_template(simulation: Simulation, path: FilePath) -> None:
    """Write a table to fill in and import, with the columns that the network's problem needs.

    Args:
        path: The CSV file to write. Its one row is a made-up example, to be replaced.

    Example:
        >>> sim = simulator.load("cricket-winner")
        >>> simulator.cricket.save_match_template(sim, "matches.csv")
        >>> simulator.cricket.import_matches(sim, "matches.csv").explanation
        '1 match gave 1 example. Match data from matches.csv.'
    """
    columns = essential(problem_of(simulation.network).columns)
    write_table(Path(path), [[each.label for each in columns], [each.example for each in columns]])


@command()
def download_matches(
    simulation: Simulation, path: FilePath, url: str = CRICSHEET_URL
) -> MatchSummary:
    """Download Cricsheet's one-day internationals, and import them as the set `cricsheet`.

    Args:
        path: Where to save the zip, so that it can be imported again.
        url: The address of the zip. By default it is Cricsheet's.

    Example:
        >>> sim = simulator.load("cricket-score")
        >>> summary = simulator.cricket.download_matches(sim, "odis_json.zip")  # doctest: +SKIP
    """
    from simulator.formats.downloads import fetch  # urllib is slow to import

    problem_of(simulation.network)
    require_writable(archive := Path(path).with_suffix(".zip"))
    if not zipfile.is_zipfile(io.BytesIO(data := fetch(url))):
        raise SimulatorError(f"What came from {url} is not a zip, or was cut short.")
    write_bytes(archive, data)
    return import_matches(simulation, archive)


# Experiments


@command()
def split_matches(
    simulation: Simulation,
    name: str,
    by: str = "match",
    validation: float = 0.2,
    test: float = 0.2,
    *,
    competition: str = "",
    year: int | None = None,
    most_trained: int | None = None,
) -> None:
    """Split a set into training, validation and test sets, keeping each match in one of them.

    Args:
        name: The set of matches to split.
        by: `match` splits at random, `date` tests on the latest matches, and `competition` tests on
            one competition and learns only from earlier matches.
        validation: The fraction of the matches to validate on.
        test: The fraction to test on, unless the split is by competition.
        competition: The name of the competition to test on.
        year: The year of that competition. By default it is the latest.
        most_trained: The most matches to train on, drawn at random. By default it is all.

    Example:
        >>> sim = simulator.load("cricket-score")
        >>> simulator.cricket.split_matches(sim, "simulated", by="date", test=0.1)
        >>> sim.testing_set, len(sim.examples(sim.testing_set))
        ('simulated-test', 400)
    """
    tags = _set_of_matches(simulation, name).tags
    if by in ("date", "competition") and not all(tags["date"]):
        raise SimulatorError(f"To split by {by}, every match of '{name}' needs a date.")
    if by == "match":
        split = splits.by_share(tags["match"], validation, test, simulation.seed, by)
    elif by == "date":
        split = splits.in_order(tags["date"], validation, test, by)
    elif by == "competition":
        split = match_splits.by_competition(tags, competition, year, validation, simulation.seed)
    else:
        raise unknown("way to split called", by, SPLIT_TAGS)
    if most_trained is not None:
        split = match_splits.limit_training(split, tags, most_trained, simulation.seed)
    use_split(simulation.state, name, split)


@command(label=lambda *_, **__: "Look for the leak")
def switch_leak(simulation: Simulation, name: str, switch: str) -> None:
    """Make and split an altered copy of a set, to find out what gives the winner away.

    Args:
        name: The set of matches to copy. The copy is called `NAME-SWITCH`.
        switch: `random-digits` makes every digit random, `hidden-15s` puts a random digit in place
            of each code 15, and `without-15s` keeps only the matches that have no such code.

    Example:
        >>> sim = simulator.load("cricket-winner")
        >>> simulator.cricket.switch_leak(sim, "simulated", "hidden-15s")
        >>> sim.training_set
        'simulated-hidden-15s-training'
    """
    simulation.state.require_idle()
    problem_of(simulation.network, "winner")
    source, new = _set_of_matches(simulation, name), f"{name}-{switch}"
    inputs, targets = (_first_events(simulation, source, side) for side in ("inputs", "targets"))
    inputs, kept = leaks.apply_switch(inputs, switch, np.random.default_rng([simulation.seed, 1]))
    if not len(kept):
        raise SimulatorError(f"That would leave none of the matches of '{name}'.")
    altered = examples_from_arrays(new, inputs, targets, source.names)
    simulation.state.put_examples(selected(replace(altered, tags=source.tags), kept, new))
    split_matches(simulation, new)


# Predictions


@command()
def type_innings(simulation: Simulation, runs: Numbers, wickets: int = 0) -> Prediction:
    """Add the start of an innings to the set `typed`, and return the prediction of its total.

    Args:
        runs: The runs in each of the first five overs, as a list or as text with spaces.
        wickets: How many wickets fell in those overs.

    Example:
        >>> sim = simulator.load("cricket-score")
        >>> prediction = simulator.cricket.type_innings(sim, "4 2 7 0 9", wickets=1)
        >>> prediction["name"], 0 < prediction["200–249"] < 1
        ('4 2 7 0 9 for 1', True)
    """
    problem_of(simulation.network, "score")
    overs = scorecards.whole_numbers(_spaced(runs))
    if len(overs) != 5 or max(overs) > problems.MAX_OVER_RUNS or wickets not in range(11):
        raise SimulatorError("Give five overs of 0 to 31 runs each, and 0 to 10 wickets.")
    return _add_typed_example(
        simulation, f"{_spaced(overs)} for {wickets}", problems.opening_bits(overs, int(wickets))
    )


@command()
def type_match(simulation: Simulation, first: Numbers, second: Numbers) -> Prediction:
    """Add a match to the set `typed`, and return the prediction of its winner.

    Args:
        first: The score at each wicket of the side that batted first, as a list or as text.
        second: The same for the side that batted second.

    Example:
        >>> sim = simulator.load("cricket-winner")
        >>> simulator.cricket.type_match(sim, "23 61 118 164 207", "15 72 130")["predicted"]
        '... side'
    """
    problem_of(simulation.network, "winner")
    falls = [scorecards.fall_of_wickets(_spaced(side)) for side in (first, second)]
    name = " v ".join(_spaced(scores) or "no wicket" for scores in falls)
    return _add_typed_example(simulation, name, problems.fall_bits(*falls))


@command()
def predict_matches(simulation: Simulation, on: str | None = None) -> list[Prediction]:
    """Test a set, and return a dict of each example's response, answer and probabilities.

    Args:
        on: The name of the set. By default it is the one that `test` would use.

    Example:
        >>> sim = simulator.load("cricket-score")
        >>> first, *others = simulator.cricket.predict_matches(sim, "simulated")
        >>> list(first)
        ['name', 'predicted', 'actual', '0–99', '100–149', ..., 'trained on']
    """
    answers = problem_of(simulation.network).answers
    group, *others = (group for group in simulation.network.groups if group.is_output)
    if others:
        raise SimulatorError("To predict matches, the network needs just one output group.")
    score = simulation.test(on)
    examples, responses = score.example_set, score.responses()
    probabilities = simulation.outputs(group.name, score.on)
    if group.size == 1:
        probabilities = np.hstack([1 - probabilities, probabilities])
    names = _response_names(group)
    answer_for: dict[Response, Response] = dict(zip(names, answers, strict=True))
    wanted, given = (
        [answer_for.get(response, response) for response in side]
        for side in zip(*(responses[end - 1] for end in examples.event_starts[1:]), strict=True)
    )
    return [
        {
            "name": examples.label(row),
            "predicted": given[row],
            "actual": wanted[row],
            **dict(zip(answers, probabilities[row].tolist(), strict=True)),
            **{tag: values[row] for tag, values in examples.tags.items()},
            "trained on": simulation.training_set,
        }
        for row in range(len(examples))
    ]


@command()
def save_match_predictions(simulation: Simulation, path: FilePath, on: str | None = None) -> None:
    """Write what `predict_matches` returns as CSV, with a row for each example.

    Args:
        path: The file to write.
        on: The name of the set. By default it is the one that `test` would use.

    Example:
        >>> sim = simulator.load("cricket-score")
        >>> simulator.cricket.save_match_predictions(sim, "predictions.csv", "simulated")
    """
    rows = predict_matches(simulation, on)
    write_table(Path(path), [*map(list, rows[:1]), *(row.values() for row in rows)])


def read_table(path: FilePath) -> Sheet | None:
    """Read a file as a table of matches, or return None if it is to be read as Cricsheet's JSON."""
    is_json = can_have_members(Path(path), ".json")
    return None if is_json else as_sheet(path, ReadOptions(header=True))


def read_matches(
    network: Network, path: FilePath, columns: Mapping[str, str] | None = None
) -> tuple[ExampleSet, MatchSummary]:
    """Encode a file of matches for a network, as a set with its default name, and summarise it."""
    problem, summary = problem_of(network), MatchSummary()
    if (sheet := read_table(path)) is not None:
        name, matches = Path(path).stem, scorecards.matches_in(sheet, problem, summary, columns)
    else:
        name, matches = "cricsheet", []
        for file, data in members(Path(path), ".json"):
            try:
                matches.append(cricsheet.read_match(file.stem, data))
            except SimulatorError as mistake:
                summary.skipped["being unusable"].append(f"{file.name} ({mistake})")
    with located(Path(path).name):
        return problems.encode(name, matches, problem, summary), summary


def holds_matches(examples: ExampleSet) -> bool:
    """Return whether a set was made from matches, and so has the tags to split it by."""
    return examples.tags.keys() >= set(SPLIT_TAGS)


def _response_names(group: Group) -> list[str]:
    """Return what a test calls each answer of an output group: its units, or else off and on."""
    if group.size == 1:
        return [OFF, ON]
    return [name or str(unit) for unit, name in enumerate(group.unit_names or [""] * group.size)]


def _put_matches(
    simulation: Simulation, examples: ExampleSet, summary: MatchSummary
) -> MatchSummary:
    simulation.add_examples(name := examples.name, examples)
    simulation.state.put_examples(replace(simulation.sets[name], notes=summary.sentences))
    summary.name = name
    return summary


def _set_of_matches(simulation: Simulation, name: str) -> ExampleSet:
    if not holds_matches(examples := simulation.examples(name)):
        raise SimulatorError(f"Set '{name}' was not made from matches: import or simulate some.")
    return examples


def _first_events(simulation: Simulation, examples: ExampleSet, side: str) -> np.ndarray:
    """Return the inputs or the targets of each example's first event."""
    units = SideUnits.of(simulation.network, side)
    return np.array([units.read(examples, e)[0] for e in examples.event_starts[:-1].tolist()])


def _add_typed_example(simulation: Simulation, name: str, inputs: np.ndarray) -> Prediction:
    new = examples_from_arrays(TYPED_SET, [inputs], None, [name])
    simulation.state.put_examples(
        joined(simulation.sets[TYPED_SET], new) if TYPED_SET in simulation.sets else new
    )
    return predict_matches(simulation, TYPED_SET)[-1]


def _spaced(numbers: Numbers) -> str:
    return numbers if isinstance(numbers, str) else " ".join(map(str, numbers))
