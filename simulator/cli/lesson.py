"""`pdpsim lesson`. It imports the lessons itself, so that other commands need not."""

from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli import terminal
from simulator.model.words import count

if TYPE_CHECKING:
    from simulator.lessons import Outcome

Name = Annotated[
    str,
    typer.Argument(metavar="NAME", help="A bundled example, or a model or project with a lesson."),
]
Seed = Annotated[int | None, typer.Option(metavar="S", help="By default, the lesson's own.")]


def lesson(name: Name, seed: Seed = None) -> None:
    """Do every step of a lesson, and print each check."""
    from simulator import lessons

    done = lessons.run(name, seed, watch=_print)
    passed = [verdict.passed for outcome in done.outcomes for verdict in outcome.verdicts]
    typer.echo(f"{done.lesson.title}: {sum(passed)} of {count(len(passed), 'check')} passed.")
    if not done.passed:
        raise typer.Exit(terminal.FAILED)


def _print(outcome: "Outcome") -> None:
    typer.echo(f"{outcome.number + 1}. {outcome.step.title}")
    for passed, sentence, expected in outcome.verdicts:
        typer.echo(
            f"   ok    {sentence}" if passed else f"   FAIL  {sentence} Expected {expected}."
        )
    problem = outcome.record.problem
    if problem and all(verdict.sentence != problem for verdict in outcome.verdicts):
        typer.echo(f"   FAIL  {problem}")
