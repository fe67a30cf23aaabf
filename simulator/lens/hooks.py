"""Running a script's hooks and example procs as its network runs, and writing its output file."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from simulator.engine.hooks import Hook
from simulator.formats.output_files import GroupOutputs, OutputRecord, encode_record
from simulator.lens import words
from simulator.lens.files import ByteSink
from simulator.lens.sets import CUSTOM, PIPE, SharedSet
from simulator.lens.tcl import Tcl
from simulator.model.arrays import Floats
from simulator.model.errors import SimulatorError
from simulator.model.examples import ExampleSet
from simulator.model.network import Field, Group, Kind, Trait
from simulator.simulation.state import State

INTERNAL_HOOKS = (Hook.CHOOSE_EXAMPLE, Hook.EVENT_LOADED)
PROCS = {words.camel_case(f"{hook}_proc"): hook for hook in Hook if hook not in INTERNAL_HOOKS}
Action = Callable[[], object]


class ScriptHooks:
    """Runs a script's Tcl at the right moments of one simulation, and writes its output file."""

    def __init__(self, state: State, tcl: Tcl, find_set: Callable[[str], SharedSet]) -> None:
        self._state, self._tcl, self._find_set = state, tcl, find_set
        self.procs: dict[str, str] = {}  # by field; none is empty
        self.output_name, self.output_is_binary = "", False
        self._output: ByteSink | None = None
        self._installed: dict[Hook, tuple[Action, Action | None]] = {}
        """By moment: the function that was installed, and the one that was there before."""

    def install(
        self, sets: Iterable[ExampleSet], has_chooser: bool, for_graphs: Mapping[Hook, Action]
    ) -> None:
        """Install only the hooks that the script and these sets need, as each slows the simulation.

        A hook that other code has installed stays, and is called after the script's.
        """
        if self._installed:
            self.uninstall()
        actions: dict[Hook, list[Action]] = {}
        if has_chooser:
            actions[Hook.CHOOSE_EXAMPLE] = [self._choose_example]
        for examples in sets:
            if examples.example_procs:
                actions[Hook.PRE_EXAMPLE] = [self._run_example_proc]
            if examples.event_procs:
                actions[Hook.EVENT_LOADED] = [self._run_event_proc]
        if self._output:
            actions[Hook.POST_EXAMPLE] = [self._write_outputs]
        for field in self.procs:
            actions.setdefault(PROCS[field], []).append(
                partial(self._run_hook, field, _script_of(field))
            )
        for hook, action in for_graphs.items():
            actions.setdefault(hook, []).append(action)
        for hook, steps in actions.items():
            hooks = self._state.hooks
            if other := hooks.get(hook):
                steps.append(other)
            hooks[hook] = steps[0] if len(steps) == 1 else partial(_all, steps)
            self._installed[hook] = hooks[hook], other

    def uninstall(self) -> None:
        """Remove the script's hooks from the simulation, and leave those of other code."""
        while self._installed:
            hooks = self._state.hooks
            hook, (ours, other) = self._installed.popitem()
            if hooks.get(hook) is ours and other:
                hooks[hook] = other
            elif hooks.get(hook) is ours:
                del hooks[hook]

    def foreign(self) -> list[Hook]:
        """List the moments at which the simulation calls a function that is not the script's."""
        return [
            hook
            for hook, function in self._state.hooks.items()
            if self._installed.get(hook) != (function, None)
        ]

    def open_output(self, sink: ByteSink, name: str, binary: bool) -> None:
        """Record each example's outputs in `sink`, once the hooks are next installed."""
        self._output, self.output_name, self.output_is_binary = sink, name, binary

    def close_output(self) -> None:
        """Close the output file, if one is open."""
        output, self._output, self.output_name = self._output, None, ""
        if output:
            output.close()

    def _run(self, script: str, owner: str) -> str:
        return self._tcl.run_cached(script, _script_of(owner))

    def _run_hook(self, field: str, location: str) -> None:
        if script := self.procs.get(field):
            self._tcl.run_cached(script, location)

    @property
    def _running_examples(self) -> ExampleSet:
        examples = self._state.units.examples
        assert examples is not None
        return examples

    @property
    def _running_set(self) -> SharedSet:
        return self._find_set(self._running_examples.name)

    def _choose_example(self) -> int | None:
        examples = self._running_set
        if examples.mode != CUSTOM:
            return None
        if not examples.choose_example:
            raise SimulatorError(f"Set '{examples.name}' is CUSTOM, but has no chooseExample.")
        return words.integer(self._run(examples.choose_example, "chooseExample"))

    def _run_example_proc(self) -> None:
        examples, number = self._running_examples, self._state.units.example
        if proc := examples.example_procs.get(number):
            self._run(proc, f"example {examples.label(number)}")

    def _run_event_proc(self) -> None:
        examples, units = self._running_examples, self._state.units
        if proc := examples.event_procs.get(units.event):
            self._run(proc, f"an event of example {examples.label(units.example)}")

    def _write_outputs(self) -> None:
        state = self._state
        groups = (g for g in state.network.groups if Trait.WRITE_OUTPUTS in g.traits)
        record = OutputRecord(
            state.progress.updates,
            0 if self._running_set.mode == PIPE else state.units.example,
            state.units.events.tolist(),
            [self._outputs_of(group) for group in groups],
        )
        if self._output:
            self._output.write(encode_record(record, binary=self.output_is_binary))
            self._output.flush()

    def _outputs_of(self, group: Group) -> GroupOutputs:
        targets = target_history(self._state, group.name) if group.is_output else None
        return GroupOutputs(self._state.units.history(group.name, Field.OUTPUT), targets)


def target_history(state: State, group: str) -> Floats:
    """Return a group's targets as Lens records them, ticks x units.

    The ticks of a grace period are NaN. In a continuous network tick 0 holds 0 or, if the group has
    USE_TARGET_HIST, the first event's targets.
    """
    given = state.units.history(group, Field.TARGET)
    values = given.copy()
    if len(grace := state.units.grace_ticks(group)):
        values[grace[grace < len(values)]] = np.nan
    if state.network.kind is Kind.CONTINUOUS:
        is_kept = Trait.USE_TARGET_HIST in state.network.group(group).traits
        values[:1] = given[1] if is_kept and len(given) > 1 else 0
    return values


def _script_of(owner: str) -> str:
    return f'script of "{owner}"'


def _all(steps: Iterable[Action]) -> None:
    for step in steps:
        step()
