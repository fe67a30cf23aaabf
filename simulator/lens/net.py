"""A script's network: a simulation, with the extra state that Lens's commands need."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from simulator.engine.compatibility import skipped_groups
from simulator.lens.environment import Environment
from simulator.lens.graph_recorder import GraphRecorder, RunKind
from simulator.lens.hooks import ScriptHooks
from simulator.lens.live_script import NetScript, SetInUse
from simulator.lens.pending_links import PendingLinks
from simulator.lens.sets import PIPE, SharedSet
from simulator.lens.starting_weights import redraw_weights
from simulator.model.cache import Cache, DictCache
from simulator.model.errors import SimulatorError, unknown, warn
from simulator.model.examples import ExampleSet
from simulator.model.layout import Unit
from simulator.model.network import Group, Kind, Network
from simulator.model.sites import links_at
from simulator.simulation.commands.building import put_group
from simulator.simulation.simulation import Simulation
from simulator.simulation.state import NO_REPORT, State

Value = TypeVar("Value")
UNIT_NUMBER = re.compile(r"\d{1,18}")


class Net:
    """A script's network: a simulation, with Lens's names for its parts and Lens's own fields."""

    def __init__(self, env: Environment, simulation: Simulation) -> None:
        self.env, self._simulation, self._state = env, simulation, simulation.state
        self.units, self._weights = self._state.units, self._state.weights
        self.hooks = ScriptHooks(self._state, env.tcl, env.set_named)
        self.graph_recorder = GraphRecorder(env, simulation)
        self.script = NetScript(env, self._state, self.hooks, self.graph_recorder)
        self.stored: dict[Hashable, Any] = {}  # fields that only scripts care about
        self.examples_learn = simulation.network.kind is Kind.BOLTZMANN  # doExample's last choice
        self.chosen_history_length: int | None = None
        self.former_names: dict[str, str] = {}  # of groups, with their present ones
        self.names_criterion: dict[str, bool] = {}  # by group, of those that the script has typed
        self.pending_links = PendingLinks(simulation)
        self._paths: DictCache[str, Any] = DictCache()
        self._from_structure: DictCache[Hashable, Any] = DictCache()
        self._unit_numbers: Cache[dict[str, dict[str, int]]] = Cache()
        self._from_units: DictCache[Hashable, Any] = DictCache()
        # A project's code stays in its sandbox, whatever the rights of this interpreter.
        if self._state.script is None:
            self.script.attach()

    @classmethod
    def new(cls, env: Environment, name: str, kind: Kind, intervals: int, ticks: int) -> "Net":
        """Make an empty network, with Lens's defaults instead of ours."""
        simulation = Simulation(
            kind,
            seed=env.new_seed(),
            time_intervals=intervals,
            clamp_strength=None,
            ticks_per_interval=ticks,
            cut_off_can_pass=True,
            lesion_outgoing=False,
            redraw_untrained=False,
            excuse_lesioned_outputs=True,
            score_every=0,
        )
        simulation.title = name
        return cls(env, simulation)

    @property
    def name(self) -> str:
        return self._state.title

    @property
    def simulation(self) -> Simulation:
        """The simulation, after any queued links have been added to it."""
        if self.pending_links.batches:
            self.pending_links.flush()
        return self._simulation

    @property
    def state(self) -> State:
        """The simulation's state, after any queued links have been added to it."""
        if self.pending_links.batches:
            self.pending_links.flush()
        return self._state

    @property
    def network(self) -> Network:
        """The network's description, after any queued links have been added to it."""
        if self.pending_links.batches:
            self.pending_links.flush()
        return self._weights.network

    def setting(self, name: str) -> Any:
        """Return a parameter of the whole network, without flushing the pending links."""
        return self._weights.network.setting(name)

    # Caches

    def resolved_paths(self, names_revision: int) -> dict[str, Any]:
        """Return the cache of where object paths lead, for a revision of the networks' names."""
        revisions = self._weights.structure_revision, self.pending_links.revision, names_revision
        return self._paths[revisions]

    def cached_by_structure(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Return the result of `make`, cached under `key` until the groups or links change."""
        values = self._from_structure[self._weights.structure_revision]
        value: Value | None = values.get(key)
        if value is None:
            value = values[key] = make()
        return value

    def cached_between_commands(self, fetch: Callable[["Net", str], Value], group: str) -> Value:
        """Return `fetch(self, group)`, cached for as long as the script only reads fields."""
        values = self._from_units[self.env.tcl.revision]
        value: Value | None = values.get((fetch, group))
        if value is None:
            value = values[fetch, group] = fetch(self, group)
        return value

    # Groups and units, which do not depend on the links that wait

    @property
    def groups(self) -> Sequence[Group]:
        return self._weights.network.groups

    def group(self, name: str) -> Group:
        """Return the group with this name, which must exist."""
        return self._weights.network.group(name)

    def has_group(self, name: str) -> bool:
        """Whether the network has a group with this name."""
        return self._weights.network.has_group(name)

    def name_units(self, group: Group, names: Sequence[str]) -> None:
        """Give a group's units these names."""
        put_group(self._state, replace(group, unit_names=tuple(names)))

    def group_number(self, name: str) -> int:
        """Return a group's position in the network's order."""
        return self.groups.index(self.group(name))

    def units_of(self, groups: Iterable[Group]) -> list[Unit]:
        """List all the units of some groups."""
        return [Unit(group.name, number) for group in groups for number in range(group.size)]

    def unit_name(self, unit: Unit) -> str:
        """Return the name that a unit was given, or else its address, such as `hidden:3`."""
        group = self.group(unit.group)
        return group.unit_names[unit.number] if group.unit_names else group.address(unit.number)

    def find_unit(self, name: str) -> Unit | None:
        """Find a unit by its name, or by an address such as `hidden:3`, even in a renamed group."""
        network = self._weights.network
        named = self._unit_numbers.get(network.groups, self._number_named_units)
        for group in named:
            if name in named[group]:
                return Unit(group, named[group][name])
        group, _, number = name.rpartition(":")
        if not network.has_group(group):
            group = self.former_names.get(group, group)
        if not (network.has_group(group) and UNIT_NUMBER.fullmatch(number)):
            return None
        return Unit(group, index) if (index := int(number)) < network.group(group).size else None

    def unit(self, name: str) -> Unit:
        """Return the unit with this name or address, which must exist."""
        if unit := self.find_unit(name):
            return unit
        group = name.rpartition(":")[0]
        if self.has_group(group):
            last = self.group(group).address(self.group(group).size - 1)
            raise SimulatorError(f"There is no unit '{name}': the group's last is '{last}'.")
        names = (each for group in self.groups for each in (*group.unit_names, group.address(0)))
        raise unknown("unit", name, names)

    def _number_named_units(self) -> dict[str, dict[str, int]]:
        """Index by name the units of each group that has names. The first of a name is kept."""
        return {
            group.name: dict(zip(group.unit_names[::-1], range(group.size)[::-1], strict=True))
            for group in self.groups
            if group.unit_names
        }

    def path_of(self, group: str, unit: int | None = None) -> str:
        """Return the object path of a group, or of one of its units."""
        path = f"group({self.group_number(group)})"
        return path if unit is None else f"{path}.unit({unit})"

    # Time

    @property
    def max_ticks(self) -> int:
        """The most ticks that an example can take."""
        if (intervals := self.setting("time_intervals")) is None:  # a network that no script made
            return max(self.units.ticks, 1)
        ticks = int(intervals * self.setting("ticks_per_interval"))
        return ticks + 1 if self._weights.network.kind is Kind.CONTINUOUS else ticks

    @property
    def dt(self) -> float:
        """The length of a tick, in time intervals."""
        dt = self.setting("dt")
        return float(1 / self.setting("ticks_per_interval") if dt is None else dt)

    @property
    def history_length(self) -> int:
        """The number of slots in the units' history arrays."""
        return self.chosen_history_length or self.max_ticks

    # Sets

    @property
    def training_set(self) -> SharedSet | None:
        return self.env.find_set(self._state.training_set)

    @property
    def testing_set(self) -> SharedSet | None:
        return self.env.find_set(self._state.testing_set)

    def receive(self, examples: SharedSet) -> None:
        """Give the simulation a new or changed example set, with its pipe and its hooks."""
        if self._state.sets.get(examples.name) is not examples.examples:
            self._state.put_examples(examples.examples)
        if examples.mode == PIPE:
            self._state.suppliers[examples.name] = partial(self._supply, examples)
        else:
            self._state.suppliers.pop(examples.name, None)
        self.script.install()

    def running(self, examples: SharedSet, run_kind: RunKind = RunKind.OTHER) -> "SetInUse":
        """Return a context in which the network runs a set with its hooks, from its position."""
        state = self.state
        if examples.in_use.groups:
            self._warn_of_missing_groups(examples)
        if self.env.lookahead.uses_frozen_gradients and not self.setting("frozen_gradients"):
            self._find_frozen_gradients()
        if examples.mode in ("PERMUTED", "RANDOMIZED"):  # Lens draws these as it draws patterns.
            self.env.is_seeded = False
        examples.set_runner(state)
        return SetInUse(state, self.script, self.graph_recorder, examples, run_kind)

    def reset(self) -> None:
        """Draw new weights and forget all training. The sets keep their positions."""
        positions = [examples.position for examples in self.env.sets]
        self.state.restart(self.env.new_seed(), skipped={p.key for p in self.network.projections})
        free = [
            links
            if (frozen := links.projection.frozen) is None
            else replace(links, chosen=links.chosen & ~frozen)
            for links in links_at(self.network, None)
        ]
        redraw_weights(self.simulation, free, self.env.rng)
        for examples, position in zip(self.env.sets, positions, strict=True):
            examples.seek(position)
        self.state.last_report = NO_REPORT

    def _find_frozen_gradients(self) -> None:
        if not all(map(self.network.has_gradient, self.network.projections)):
            self.simulation.set(frozen_gradients=True)

    def _supply(self, examples: SharedSet, count: int) -> ExampleSet:
        piped = examples.supply(count)
        self._warn_of_missing_groups(examples)
        self.script.install()
        return piped

    def _warn_of_missing_groups(self, examples: SharedSet) -> None:
        missing = [name for name in examples.in_use.groups if not self.has_group(name)]
        if not examples.missing_groups.issuperset(missing):
            notes = skipped_groups(self._weights.network, examples.in_use)
            for name, note in zip(missing, notes, strict=True):
                if name not in examples.missing_groups:
                    examples.missing_groups.add(name)
                    warn(note)
