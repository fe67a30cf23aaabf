"""One function for each command. Its docstring is its help."""

from pathlib import Path
from threading import Event

import typer

from simulator.cli import options, studies, terminal
from simulator.cli.lesson import lesson
from simulator.cli.new import new
from simulator.cli.report import report
from simulator.cli.run import PASS_OPTIONS_ON, run_script
from simulator.engine.results import Run, Stop
from simulator.formats.bundled import bundled_examples
from simulator.formats.tables import is_table, write_table
from simulator.model.errors import located
from simulator.simulation.loading import find_source
from simulator.simulation.outputs import output_rows
from simulator.simulation.simulation import Simulation
from simulator.sources import is_script, load, starts_afresh

EXIT_STATUS: dict[Stop | None, int] = {
    Stop.DIVERGED: terminal.FAILED,
    Stop.INTERRUPTED: terminal.INTERRUPTED,
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def gallery(context: typer.Context, version: options.Version = False) -> None:
    """PDP Simulator: build, train and lesion neural networks. With no command, open the window."""
    if version:
        from importlib import metadata

        typer.echo(f"PDP Simulator {metadata.version('pdp-simulator')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _show_window(None)


@app.command("open")
def open_source(source: options.Source) -> None:
    """Open a network in the window."""
    if not (is_script(source) or is_table(Path(source))):
        find_source(source)  # a misspelt name is better reported here, where it was typed
    _show_window(source)


@app.command()
def examples() -> None:
    """List the bundled examples."""
    bundled = bundled_examples()
    width = max(len(example.name) for example in bundled)
    for example in bundled:
        hint = " (Start here.)" * example.start_here
        typer.echo(f"{example.name:{width}}  {example.title}: {example.question}{hint}")


app.command()(new)


@app.command()
def train(
    source: options.Source,
    updates: options.Updates = None,
    seed: options.Seed = None,
    on: options.TrainingSet = None,
    assignments: options.Assignments = None,
    out: options.Project = None,
    trust: options.Trust = False,
    json: options.Json = False,
) -> None:
    """Train a network, and say why it stopped."""
    changes = [(text, options.parse_assignment(text)) for text in assignments or ()]
    options.check_destination(out, ".pdp")
    simulation = load(source, trust=trust, output=terminal.pass_on)
    if on is not None:
        simulation.train_on(on)
    for text, (where, name, value) in changes:
        with located(f"--set {text}"):
            simulation.set(where, **{name: value})
    if seed is not None or starts_afresh(source):
        simulation.reset(seed)  # after --set, which may change how the weights start

    run = _train_until_interrupted(simulation, updates)
    if out:
        simulation.save(out)
    status = EXIT_STATUS.get(run.stopped_by, 0)
    if json:
        terminal.print_json(updates=run.updates, error=run.error, stopped_by=run.stopped_by)
    if status or not json:
        typer.echo(_account_of(run, out), err=bool(status))
    raise typer.Exit(status)


@app.command()
def test(
    source: options.Source,
    on: options.TestingSet = None,
    table: options.NewRows = None,
    decimal: options.Decimal = None,
    lesions: options.Lesions = None,
    outputs: options.Outputs = None,
    trust: options.Trust = False,
    json: options.Json = False,
) -> None:
    """Score a network on an example set, without learning."""
    options.check_destination(outputs, ".csv")
    simulation = load(source, trust=trust, output=terminal.pass_on)
    if table:
        simulation.add_table(on := on or table.name, table, decimal=decimal)
    for what in lesions or ():
        with located(f"--lesion {what}"):
            simulation.lesion(what)
    with terminal.progress_bar("Testing"):
        score = simulation.test(on)
        if outputs:
            write_table(outputs, output_rows(simulation, score.on))
    if json:
        correct = score.correct if score.is_judged else None
        terminal.print_json(
            examples=score.examples, ticks=score.ticks, error=score.error, correct=correct
        )
    else:
        typer.echo(score.explanation)


app.command("run", context_settings=PASS_OPTIONS_ON)(run_script)
app.command()(lesson)
app.command()(studies.sweep)
app.command()(studies.lesion)
app.command()(report)


@app.command()
def prepare() -> None:
    """Compile the engine now, so that no later run waits for it."""
    from simulator.engine import warmup

    with terminal.progress_bar("Compiling") as show:
        for done, total in warmup.prepare():
            show(done, total, "")
    typer.echo("The engine is compiled and ready.")


def _show_window(source: str | None) -> None:
    from simulator.app.launch import launch

    raise typer.Exit(launch(source))


def _train_until_interrupted(simulation: Simulation, updates: int | None) -> Run:
    interrupted = Event()
    with terminal.progress_bar("Training") as show, terminal.on_interrupt(interrupted.set):
        if simulation.missing_kernels():
            show(0, 1, "compiling first, this once")

        def watch(run: Run) -> None:
            show(run.updates, run.requested, f"error {run.error:.4g}")
            if interrupted.is_set():
                simulation.stop()

        return simulation.train(updates, watch=watch)


def _account_of(run: Run, out: Path | None) -> str:
    sentences = [run.explanation]
    if run.updates and run.stopped_by is not Stop.DIVERGED:
        sentences.append(f"Error on '{run.on}': {run.error:.4g}.")
    if out:
        sentences.append(f"Saved to {out}.")
    elif run.stopped_by is Stop.INTERRUPTED:
        sentences.append("Nothing was saved, as there was no --out.")
    return " ".join(sentences)
