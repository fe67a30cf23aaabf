"""A command as data, so that it can be queued, labelled, marked on a plot and repeated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simulator.model.parameters import parameter


@dataclass(frozen=True, init=False)
class Call:
    """`Call("lesion", "hidden", proportion=0.3)` stands for that call of a `Simulation` method."""

    command: str
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]

    def __init__(self, command: str, /, *arguments: Any, **keywords: Any) -> None:
        vars(self).update(command=command, arguments=arguments, keywords=keywords)

    def __call__(self, simulation: object) -> Any:
        return getattr(simulation, self.command)(*self.arguments, **self.keywords)

    @property
    def label(self) -> str:
        """A few words for an undo step or a marker: `Lesion 30% of hidden`."""
        subject = next(filter(None, map(_named, self.arguments)), "")
        match self.command:
            case "set":
                changes = ", ".join(
                    f"{parameter(name).label.lower()} to {'default' if value is None else value}"
                    for name, value in self.keywords.items()
                )
                return f"Set {subject} {changes}" if subject else f"Set {changes}"
            case "lesion" if (share := self.keywords.get("proportion", 1)) < 1:
                subject = f"{share:.0%} of {subject}"
            case "heal" | "freeze" | "thaw":
                subject = subject or "all"
        return f"{self.command.replace('_', ' ').capitalize()} {subject}".strip()


def _named(argument: object) -> str:
    """A name or address, or a list of them in brief."""
    match argument:
        case str() as name:
            return name
        case [str() as first, *others]:
            return first + f" and {len(others)} more" * bool(others)
    return ""
