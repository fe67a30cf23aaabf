"""The arguments and options of the commands."""

from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, BadParameter, Option

from simulator.formats.files import failing_to, require_writable
from simulator.model.errors import SimulatorError


class Assignment(NamedTuple):
    """`learning_rate=0.2`, or `hidden->output.learning_rate=0.2`."""

    where: str | None
    name: str
    value: str


def parse_assignment(text: str) -> Assignment:
    key, _, value = text.rpartition("=")
    where, _, name = key.rpartition(".")
    if not name.strip():
        problem = f"'{text}' is not KEY=VALUE, such as learning_rate=0.2 or hidden.gain=2."
        raise BadParameter(problem, param_hint="'--set'")
    return Assignment(where.strip() or None, name.strip(), value)


def check_destination(path: Path | None, suffix: str) -> None:
    """Refuse, before any work, a file that cannot be written or is plainly of another kind."""
    if path is None:
        return
    require_writable(path)
    with failing_to("write", path):
        if path.suffix.lower() != suffix and path.exists() and path.stat().st_size:
            raise SimulatorError(f"{path} is not a {suffix} file, so it will not be replaced.")


Source = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        help="A bundled example, a model.toml or its folder, a .pdp, or a Lens script.",
    ),
]
Trust = Annotated[
    bool, Option("--trust", help="Let a Lens script write files and run programs, as you can.")
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Version = Annotated[bool, Option("--version", help="Print the version and exit.")]

Updates = Annotated[
    int | None,
    Option(metavar="N", min=0, help="The most updates to make. By default, num_updates."),
]
Seed = Annotated[
    int | None,
    Option(metavar="S", help="Start afresh from this seed. Without it, a project goes on."),
]
TrainingSet = Annotated[str | None, Option(metavar="SET", help="The example set to train on.")]
Assignments = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Set a parameter: learning_rate=0.2, hidden.gain=2, on.max_time=2 or "
        "'hidden->output.learning_rate=0'. Repeatable.",
    ),
]
Project = Annotated[Path | None, Option(metavar="F.pdp", help="Save the result as a project.")]

TestingSet = Annotated[
    str | None,
    Option(metavar="SET", help="By default the test split, or else the set being trained."),
]
Lesions = Annotated[
    list[str] | None,
    Option(
        "--lesion",
        metavar="WHAT",
        help="Silence units or links first: hidden:3 or 'hidden->output'. Repeatable.",
    ),
]
NewRows = Annotated[
    Path | None,
    Option(metavar="F.csv", help="Test on these rows, if the network was made from a table."),
]
Decimal = Annotated[
    str | None, Option(metavar="MARK", help="The table's decimal mark, if 1,234 is ambiguous.")
]
Outputs = Annotated[
    Path | None, Option(metavar="F.csv", help="Write the outputs of every example and event.")
]
