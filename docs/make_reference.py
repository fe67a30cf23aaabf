"""Write the reference pages from the declared parameters and types, and from the docstrings."""

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import ModuleType

import simulator
from simulator import Simulation, cricket, figures, lessons, studies
from simulator.app.manual.pages import address_of
from simulator.engine.learning_rules import LEARNING_RULES
from simulator.engine.stages import STAGES
from simulator.engine.stages.stage import Pipeline
from simulator.lessons.measures import all_measures
from simulator.model.parameters import TOPICS, Parameter
from simulator.model.patterns import PATTERNS
from simulator.simulation.command import COMMANDS

DOCS = Path(__file__).parent
NOTICE = "`make_reference.py` writes this page from the program's source."
CONCEPTS = ("concepts.md", "settling.md", "scoring.md", "learning-rules.md")
STAGE_HEADINGS = {
    Pipeline.INPUT: "Input stages",
    Pipeline.OUTPUT: "Output stages",
    Pipeline.COST: "Cost stages",
    Pipeline.CRITERION: "Criteria",
}
COMMAND_HEADINGS = {  # with the modules whose commands go under each
    "Building": ("building", "editing", "parameters"),
    "Example sets": ("example_sets", "whole_sets", "set_editing", "tables"),
    "Training": ("training", "stepping", "runs"),
    "Testing": ("testing", "activations"),
    "Weights and lesions": ("weights", "weight_files", "damage", "checkpoints"),
    "Projects and reports": ("projects", "reports"),
}
PACKAGES = {"Studies": studies, "Figures": figures, "Lessons": lessons, "Cricket": cricket}
Function = Callable[..., object]


def table(heading: str, columns: list[str], rows: Iterable[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    cells = (" | ".join(cell.replace("|", r"\|") for cell in line) for line in lines)
    return f"{heading}\n\n" + "".join(f"| {line} |\n" for line in cells)


def code(name: str) -> str:
    return f"`{name}`" if name else ""


def one_line(text: str) -> str:
    return " ".join(text.split())


def link_to_concept(parameter: Parameter) -> str:
    """Link to the section that most often names a parameter, on the first page to do so."""
    for page in CONCEPTS:
        text = (DOCS / page).read_text(encoding="utf-8")
        sections = re.findall(r"^#+ ([^\n]+)(.*?)(?=^#|\Z)", text, re.MULTILINE | re.DOTALL)
        mentions = Counter(
            heading
            for heading, body in sections
            for _ in re.findall(f"`{parameter.name}[` ]", body)
        )
        for heading, _ in mentions.most_common(1):
            return f" See [{heading}]({address_of(page, heading)})."
    return ""


def parameter_entry(parameter: Parameter) -> str:
    choices = f" It is {parameter.allowed}." if parameter.choices else ""
    in_lens = f" (in Lens, {code(parameter.lens_name)})" if parameter.lens_name else ""
    default = "absent" if parameter.default is None else code(str(parameter.default).lower())
    levels = ", ".join(str(level.name).lower() for level in parameter.levels)
    return (
        f"#### {parameter.label}\n\n{parameter.help}{choices}{link_to_concept(parameter)}\n\n"
        f"Name: {code(parameter.name)}{in_lens}. Default: {default}. Set for: {levels}.\n"
    )


def measure_row(name: str, function: Function) -> list[str]:
    """Give a measure's arguments after the simulation, and the start of its docstring."""
    _, *arguments = inspect.signature(function).parameters
    summary = inspect.cleandoc(function.__doc__ or "").partition("\n\n")[0]
    return [code(f"{name}({', '.join(arguments)})"), one_line(summary)]


def parameters_and_types() -> Iterator[str]:
    """Yield the sections of reference.md."""
    yield f"# Parameters and types\n\n{NOTICE}\n"
    yield (
        "## Parameters\n\nThe window shows each parameter's label. In Python and in files, use "
        "its name, or its name in Lens.\n"
    )
    for topic in TOPICS:
        yield from (f"### {topic.question}\n", *map(parameter_entry, topic.parameters))
    for pipeline, heading in STAGE_HEADINGS.items():
        stages = (stage for stage in STAGES.values() if stage.pipeline is pipeline)
        rows = sorted([code(stage.name), code(stage.lens_name), stage.help] for stage in stages)
        yield table(f"## {heading}", ["Name", "In Lens", "Meaning"], rows)
    rules = [[code(name), rule.help] for name, rule in LEARNING_RULES.items()]
    yield table("## Local learning rules", ["Name", "A weight's change, over the rate"], rules)
    patterns = [[code(name), str(pattern.__doc__)] for name, pattern in PATTERNS.items()]
    yield table("## Connection patterns", ["Name", "What it does"], patterns)
    measures = [measure_row(*declared) for declared in sorted(all_measures().items())]
    yield table("## Measures", ["In a lesson", "What it does"], measures)


def call(name: str, function: Function, *, is_method: bool) -> str:
    """Write how a function is called, with its defaults but without its annotations."""
    parameters = list(inspect.signature(function).parameters.values())[1 if is_method else 0 :]
    plain = [each.replace(annotation=each.empty) for each in parameters]
    return re.sub("<function .*?>", "...", f"{name}{inspect.Signature(plain)}")


def entry(name: str, function: Function, *, is_method: bool = False) -> str:
    """Describe a function by its docstring, less the example."""
    text = (inspect.getdoc(function) or "").partition("\n\nExample:")[0]
    description, _, arguments = text.partition("\n\nArgs:\n")
    arguments, _, returned = arguments.partition("\n\nReturns:")
    listed = re.findall(r"^    \**(\w+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE)
    parts = [
        f"### {name}",
        code(call(name, function, is_method=is_method)),
        *map(one_line, description.split("\n\n")),
        "\n".join(f"- `{argument}`: {one_line(meaning)}" for argument, meaning in listed),
        returned and f"Returns: {one_line(returned)}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def entries_of(package: ModuleType) -> Iterator[str]:
    """Describe each public function of a package."""
    prefix = package.__name__.rpartition(".")[2]
    for name in package.__all__:
        if callable(member := getattr(package, name)) and not inspect.isclass(member):
            yield entry(f"{prefix}.{name}", member)


def python_reference() -> Iterator[str]:
    """Yield the sections of python-reference.md."""
    yield (
        f"# Python reference\n\n{NOTICE} The [Python guide](python.md) shows how to begin, and "
        "`help()` gives an example of any function. Below, `sim` is a `Simulation`.\n"
    )
    yield "## Starting and extending\n"
    yield entry("simulator.Simulation", Simulation.__init__, is_method=True)
    yield entry("Simulation.from_snapshot", Simulation.from_snapshot)
    yield from entries_of(simulator)
    heading_of = {each: heading for heading, names in COMMAND_HEADINGS.items() for each in names}
    commands = defaultdict(list)
    for name, command in sorted(COMMANDS.items()):
        if command.is_method:
            heading = heading_of[command.__module__.rpartition(".")[2]]
            commands[heading].append(entry(f"sim.{name}", command, is_method=True))
    for heading in COMMAND_HEADINGS:
        yield from (f"## {heading}\n", *commands[heading])
    for heading, package in PACKAGES.items():
        yield from (f"## {heading}\n", *entries_of(package))


def pages() -> dict[Path, str]:
    """Return the text of each generated page."""
    return {
        DOCS / "reference.md": "\n".join(parameters_and_types()),
        DOCS / "python-reference.md": "\n".join(python_reference()),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
