"""Making a network that is ready to learn a user's table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.model.encoding import Use
from simulator.model.errors import SimulatorError
from simulator.model.read_options import read_options
from simulator.model.snapshot import DEFAULT_SEED
from simulator.model.words import count
from simulator.simulation import seeds
from simulator.simulation.arguments import checked
from simulator.simulation.commands.tables import Table, as_sheet
from simulator.simulation.simulation import Simulation

if TYPE_CHECKING:  # imported when used, so that `import simulator` stays quick
    from simulator.datasets.table_analysis import TableAnalysis

LARGEST_WHOLE_BATCH = 256  # rows
BATCH = 64
EPOCHS = 1000
MOST_UPDATES = 50_000


@checked
def from_table(
    table: Table,
    targets: str | int | Sequence[str | int],
    *,
    hidden: int | None = None,
    read_as: Mapping[Any, str] | None = None,
    seed: int = DEFAULT_SEED,
    **options: Any,
) -> Simulation:
    """Make a network that predicts some columns of a table from the rest.

    Its `description` says how the file was read, and what became of each column.

    Args:
        table: A text file, a workbook or a DataFrame, with a row for each case.
        targets: The heading of the column to predict, or a list of headings. A whole number is
            a heading too, as in a DataFrame that was made from an array.
        hidden: How many hidden units to have, or 0 for none. By default it follows from the table.
        read_as: For any heading: `number`, `category`, `name`, `ignored`, or `group` for an ID
            whose rows stay on one side of the split.
        seed: The seed of the split and of the starting weights.
        options: How to read the file: `encoding`, `separator`, `sheet`, `decimal`, `header`, `skip`
            and `missing`.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("plants.csv").write_text("cm,kind\\n1,moss\\n2,moss\\n80,oak\\n90,oak")
        >>> sim = simulator.from_table("plants.csv", "kind", hidden=4)
        >>> sim.network.group("output").unit_names
        ('moss', 'oak')
    """
    from simulator.datasets.table_analysis import analyse_table

    headings = [*map(str, [targets] if isinstance(targets, str | int) else targets)]
    kinds = {str(heading): kind for heading, kind in (read_as or {}).items()}
    sheet = as_sheet(table, read_options(**options), headings)
    return from_analysis(analyse_table(sheet, headings, kinds, seeds.checked(seed)), hidden, seed)


def from_analysis(
    analysis: "TableAnalysis", hidden: int | None, seed: int = DEFAULT_SEED
) -> Simulation:
    """Make the network and the example sets for a table whose columns have been analysed."""
    from simulator.datasets.encoders import encode

    hidden = usual_hidden(analysis) if hidden is None else hidden
    if hidden < 0:
        raise SimulatorError(f"There cannot be {hidden} hidden units.")
    rows = len(analysis.split.training)
    batch = BATCH if rows > LARGEST_WHOLE_BATCH else 0  # 0 is the whole set
    simulation = Simulation(
        seed=seed,
        algorithm="adam",
        learning_rate=0.003 if batch else 0.01,
        batch_size=batch,
        num_updates=min(EPOCHS * math.ceil(rows / (batch or rows)), MOST_UPDATES),
        rand_range=0.3,
        patience=50 if batch else 100,
    )
    _add_groups(simulation, analysis, hidden)
    parts = {part: rows for part, rows in analysis.split.parts.items() if len(rows)}
    sets, notes = encode(analysis.encoding, analysis.sheet, parts)
    origin = analysis.split.origin(analysis.sheet.source) if len(parts) > 1 else ""
    for examples in sets:
        simulation.add_examples(examples.name, replace(examples, origin=origin))
    simulation.set("training", order="permuted")
    simulation.state.encoding = analysis.encoding
    simulation.title = Path(analysis.sheet.source).stem
    lines = summary(analysis, hidden), analysis.whole.description, *analysis.encoding.descriptions()
    simulation.description = "\n".join([*lines, *analysis.notes, *notes])
    return simulation


def usual_hidden(analysis: "TableAnalysis") -> int:
    """Choose how many hidden units a table's network gets by default."""
    units = sum(len(analysis.encoding.units(use)) for use in (Use.INPUT, Use.TARGET))
    return min(max(2 * units, 8), 64)


def summary(analysis: "TableAnalysis", hidden: int) -> str:
    """Describe in a sentence the network and the split that a table would get."""
    inputs, outputs = (len(analysis.encoding.units(use)) for use in (Use.INPUT, Use.TARGET))
    shape = "-".join(str(size) for size in (inputs, hidden, outputs) if size)
    training, validation, test = map(len, analysis.split.parts.values())
    rest = f", {validation:,} to validate and {test:,} to test"
    rest = rest if validation + test else ": too few to hold any out"
    return f"Network {shape}, with {count(training, 'row')} to train on{rest}."


def _add_groups(simulation: Simulation, analysis: "TableAnalysis", hidden: int) -> None:
    inputs, targets = analysis.encoding.units(Use.INPUT), analysis.encoding.used_as(Use.TARGET)
    simulation.add_group("input", len(inputs), "input", units=inputs)
    if hidden:
        simulation.add_group("hidden", hidden, "tanh")
    outputs = [f"output{n + 1}" for n in range(len(targets))] if targets[1:] else ["output"]
    for name, column in zip(outputs, targets, strict=True):
        units = column.units
        if column.categories:  # correct whenever the likeliest category is the right one
            types = "output", "softmax", "max_crit"
            simulation.add_group(name, len(units), *types, units=units, test_group_crit=1)
        else:
            simulation.add_group(name, 1, "output", "linear", units=units)
    layers = ["input", "hidden"] if hidden else ["input"]
    simulation.connect(*layers, outputs)
