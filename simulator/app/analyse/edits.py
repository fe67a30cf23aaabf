"""The commands that a click or a drag on a figure stands for. They name parts by address."""

from collections.abc import Iterator

import numpy as np

from simulator.app.analyse.charts.chart import Damage
from simulator.app.analyse.drawing import arrows
from simulator.model import event_values
from simulator.model.arrays import Mask
from simulator.model.errors import SimulatorError
from simulator.model.sites import Site, Units, find_units
from simulator.model.snapshot import Snapshot
from simulator.simulation.calls import Call
from simulator.studies import LesionStudy, WeightSpace


def damage_label(study: LesionStudy, damage: Damage) -> str:
    site, severity = arrows(study.label(damage.target)), study.severities[damage.severity]
    if study.by == "noise":
        return f"Add noise of {severity:g} to {site}"
    return f"Lesion {f'{severity:.0%} of ' * (severity < 1)}{site}"


def damage_calls(study: LesionStudy, damage: Damage) -> list[Call]:
    """Just what the study did in its first repeat."""
    if study.by == "noise":
        noisy = study.simulation(*damage).snapshot()
        keys = (call.arguments[0][0].projection.key for call in study.calls(*damage))
        return [Call("set_weights", str(key), noisy.weights(key)) for key in keys]
    (call,) = study.calls(*damage)
    addresses = [address for site in call.arguments[0] for address in _addresses(site)]
    return [Call("lesion", addresses)] * bool(addresses)


def weight_calls(space: WeightSpace) -> list[Call]:
    pairs = zip(space.links[:2], space.weights.tolist(), strict=False)
    return [Call("set_weights", link, round(weight, 3)) for link, weight in pairs]


def point_call(space: WeightSpace, example: int, snapshot: Snapshot) -> Call:
    places = event_values.SideUnits.of(snapshot.network, "inputs").places
    senders = [find_units(snapshot.network, link.split("->")[0]) for link in space.links[:2]]
    if any(sender.group.name not in places for sender in senders):
        raise SimulatorError("These points are the outputs of hidden units, so they cannot be set.")
    units = [places[sender.group.name][sender.chosen.argmax()] for sender in senders]
    event, values = snapshot.sets[space.on].events_of(example)[-1], space.points[example].round(3)
    return Call("edit_values", space.on, "inputs", [event], units, values.tolist())


def _addresses(site: Site) -> Iterator[str]:
    if isinstance(site, Units):
        yield from [f"{site.group.name}:{_listed(site.chosen)}"] * bool(site.chosen.any())
        return
    key = site.projection.key
    if site.chosen.all():
        yield f"{key.sender}->{key.receiver}/{key.type}"
        return
    for sender in np.flatnonzero(site.chosen.any(axis=1)):
        yield f"{key.sender}:{sender}->{key.receiver}:{_listed(site.chosen[sender])}/{key.type}"


def _listed(chosen: Mask) -> str:
    return ",".join(map(str, np.flatnonzero(chosen)))
