"""From a short list of types, such as `output linear`, to all of a group's stages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from simulator.engine.stages import STAGES
from simulator.engine.stages.stage import Bounds, Pipeline, Stage
from simulator.model.errors import SimulatorError, unknown
from simulator.model.network import Group, Kind, Network, Trait
from simulator.model.parameters import Value
from simulator.model.words import plain

_TYPES: dict[str, Stage | Trait] = {plain(trait): trait for trait in Trait} | {
    plain(name): stage for stage in STAGES.values() for name in (stage.name, stage.lens_name)
}


def group_type(name: str) -> Stage | Trait:
    if plain(name) not in _TYPES:
        raise unknown("group type", name, [*Trait, *STAGES])
    return _TYPES[plain(name)]


def check_stages(network: Network) -> None:
    """Refuse a description, such as one from a file, with stages that are not ours."""
    for group in network.groups:
        for pipeline in Pipeline:
            listed = getattr(group, pipeline.value) or ()
            for name in [listed] if isinstance(listed, str) else listed:
                if name not in STAGES or STAGES[name].pipeline is not pipeline:
                    raise SimulatorError(f"Group '{group.name}' has an unknown stage, '{name}'.")


@dataclass
class _Draft:
    traits: set[Trait] = field(default_factory=set)
    stages: list[Stage] = field(default_factory=list)

    def add(self, kind: Stage | Trait) -> None:
        if isinstance(kind, Trait):
            self.traits.add(kind)
        else:
            self.stages.append(kind)

    def remove(self, kind: Stage | Trait) -> None:
        if isinstance(kind, Trait):
            self.traits.discard(kind)
        elif kind in self.stages:
            self.stages.remove(kind)

    def has(self, name: str) -> bool:
        return STAGES[name] in self.stages

    def of(self, pipeline: Pipeline) -> list[Stage]:
        return [stage for stage in self.stages if stage.pipeline is pipeline]

    def names(self, pipeline: Pipeline) -> tuple[str, ...]:
        return tuple(stage.name for stage in self.of(pipeline))

    @property
    def is_source(self) -> bool:
        return bool(self.traits & {Trait.INPUT, Trait.BIAS}) and Trait.OUTPUT not in self.traits


def resolve(name: str, size: int, types: Sequence[str], kind: Kind) -> Group:
    """A group with these types and the defaults for the rest.

    A type marked `+` or `-` is added or removed after the defaults have been filled in.
    """
    draft = _Draft()
    signed = [entry for entry in types if entry.startswith(("+", "-"))]
    for entry in types:
        if entry not in signed:
            draft.add(group_type(entry))
    _complete_input(draft)
    _complete_output(draft, kind)
    settings = _output_settings(draft, size)
    if Trait.OUTPUT in draft.traits:
        _complete_costs(draft, settings)
    for entry in signed:
        (draft.add if entry[0] == "+" else draft.remove)(group_type(entry[1:]))
    return Group(
        name,
        size,
        frozenset(draft.traits),
        draft.names(Pipeline.INPUT),
        draft.names(Pipeline.OUTPUT),
        draft.names(Pipeline.COST),
        (None, *draft.names(Pipeline.CRITERION))[-1],
        settings,
    )


def _complete_input(draft: _Draft) -> None:
    if not draft.is_source:
        draft.add(Trait.BIASED)
        if not any(stage.basic for stage in draft.of(Pipeline.INPUT)):
            draft.stages.insert(0, STAGES["dot_product"])


def _complete_output(draft: _Draft, kind: Kind) -> None:
    source_of = draft.traits if draft.is_source else set()
    if not any(stage.basic or stage.clamp for stage in draft.of(Pipeline.OUTPUT)):
        if Trait.BIAS in source_of:
            first = "bias_clamp"
        elif Trait.INPUT in source_of and not draft.has("soft_clamp"):
            first = "hard_clamp"
        else:
            first = "logistic"
        draft.stages.insert(0, STAGES[first])
    changes_gradually = not source_of or (Trait.INPUT in source_of and not draft.has("hard_clamp"))
    integrates = any(stage.integrates for stage in draft.stages)
    if kind is Kind.CONTINUOUS and changes_gradually and not integrates:
        draft.add(STAGES["integrate_output"])


def _output_settings(draft: _Draft, size: int) -> dict[str, Value]:
    bounded = [stage for stage in draft.of(Pipeline.OUTPUT) if stage.bounds]
    bounds: list[Bounds] = [stage.bounds for stage in bounded if stage.bounds]
    rest = bounded[-1].rest if bounded else lambda _: 0.0
    if not bounded and draft.has("hard_clamp"):
        bounds, rest = [(0, 1)], None
    settings = {
        "min_output": max((low for low, _ in bounds if low is not None), default=None),
        "max_output": min((high for _, high in bounds if high is not None), default=None),
        "init_output": rest(size) if rest else None,
    }
    return {name: float(value) for name, value in settings.items() if value is not None}


def _complete_costs(draft: _Draft, settings: dict[str, Value]) -> None:
    if not draft.of(Pipeline.COST):
        probabilities = (settings.get("min_output"), settings.get("max_output")) == (0, 1)
        suits = probabilities and not draft.has("linear")
        draft.add(STAGES["cross_entropy" if suits else "squared_error"])
    if not draft.of(Pipeline.CRITERION):
        draft.add(STAGES["standard_crit"])
