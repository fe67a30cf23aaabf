"""What the Examples page has to say about a set."""

from simulator.app.document.document import Document
from simulator.datasets.encoders import Answer
from simulator.engine.fit import check_fit
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.network import Network
from simulator.model.words import count
from simulator.simulation import own_tables
from simulator.simulation.diagnosis import sizes_to_fit


def misfit(network: Network, examples: ExampleSet) -> str:
    """Why a set does not fit a network, or nothing if it does."""
    try:
        check_fit(network, examples)
    except SimulatorError as problem:
        sizes = [(network.group(name), n) for name, n in sizes_to_fit(network, examples).items()]
        return " ".join(
            f"Set '{examples.name}' has {count(size, 'input' if group.is_input else 'target')}; "
            f"group '{group.name}' has {group.size:,}."
            for group, size in sizes
        ) or str(problem)
    if not any(group.is_input for group in network.groups):
        return "The network has no input group yet, so there are no units to give values to."
    return ""


def answers(document: Document) -> list[str]:
    """The selected example's predictions, if the network was made from a table."""
    trace, encoding = document.frame.trace, document.frame.snapshot.encoding
    if not (trace and encoding):
        return []
    try:
        found = list(own_tables.answers(encoding, document.network, trace))
    except SimulatorError as problem:
        return [str(problem)]
    return [
        f"Predicted {column}: {_worded(given)}"
        + ("." if wanted.value is None else f"; the table has {_worded(Answer(wanted.value))}.")
        for column, given, wanted in found
    ]


def _worded(answer: Answer) -> str:
    text = f"{answer.value:,.6g}" if isinstance(answer.value, float) else answer.value or "nothing"
    return text if answer.probability is None else f"{text} ({answer.probability:.0%})"
