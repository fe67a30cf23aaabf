"""The commands that lesion and heal units and links, and that choose a group's noise."""

from functools import partial

from simulator.lens import selection
from simulator.lens.arguments import Groups, LinkType, Real, groups_named, units_named
from simulator.lens.command import command, with_usage
from simulator.lens.net import Net
from simulator.model.errors import SimulatorError
from simulator.model.link_order import in_link_order
from simulator.model.network import Field, Group
from simulator.model.sites import Links, Units
from simulator.simulation.commands import damage, weights


def _some_units(net: Net, groups: str, proportion: float, *, healthy: bool) -> list[Units]:
    """Pick each healthy unit of some groups, or each lesioned one, with a given probability."""
    if not 0 <= proportion <= 1:
        raise SimulatorError(f"The proportion must be from 0 to 1, not {proportion:g}.")
    picked = []
    for group in groups_named(net, groups):
        chosen = group.healthy == healthy
        chosen[chosen] = net.env.rng.reals.trials(int(chosen.sum()), proportion)
        picked.append(Units(group, chosen))
    return picked


def _units(net: Net, names: str, proportion: float | None, *, healthy: bool) -> list[Units]:
    """Pick units by name or, with a proportion, at random from the named groups."""
    if proportion is None:
        return selection.units(net.network, net.groups if names == "*" else units_named(net, names))
    return _some_units(net, names, proportion, healthy=healthy)


def _some_links(net: Net, groups: list[Group], type: str | None, proportion: float) -> list[Links]:
    """Pick each link into some groups with a given probability."""
    network, trials = net.network, partial(net.env.rng.reals.trials, probability=proportion)
    chosen = (selection.links(network, into=[group], type=type) for group in groups)
    return [
        Links(links.projection, hit)
        for incoming in chosen
        for links, hit in in_link_order(network, incoming, trials)
    ]


@with_usage("units | groups proportion")
@command
def lesion_units(net: Net, names: str, proportion: float | None = None) -> None:
    """Silence some units, or each unit of some groups with a given probability."""
    damage.lesion.unchecked(net.state, _units(net, names, proportion, healthy=True))
    for group in net.groups:
        if group.lesioned is not None:
            net.units.values(group.name, Field.OUTPUT)[group.lesioned] = 0


@with_usage("[units | groups proportion]")
@command
def heal_units(net: Net, names: str = "*", proportion: float | None = None) -> None:
    """Heal all units, some units, or each unit of some groups with a given probability."""
    damage.heal.unchecked(net.state, _units(net, names, proportion, healthy=False))


@command
def lesion_links(
    net: Net,
    groups: Groups,
    *,
    proportion: float = 1.0,
    value: Real = None,
    range: Real = None,
    multiply: bool = False,
    flat: bool = False,
    discard: bool = False,
    type: LinkType | None = None,
) -> None:
    """Remove links into some groups, each with a given probability.

    With -value, set their weights instead. With -range, add noise to them: Gaussian unless -flat,
    in proportion with -multiply, and in place of the old weight with -discard.
    """
    if not 0 < proportion <= 1:
        raise SimulatorError(f"The proportion must be above 0 and at most 1, not {proportion:g}.")
    simulation, hit = net.simulation, _some_links(net, groups, type, proportion)
    if value is not None:
        weights.set_weights.unchecked(simulation.state, hit, value)
    elif range is None:
        simulation.disconnect(hit)
    else:
        if discard:
            simulation.set_weights(hit, 0)
        simulation.add_noise(hit, range, flat=flat, multiply=multiply and not discard)


@command
def noise_type(
    net: Net, groups: Groups, *, range: Real = None, multiply: bool = False, flat: bool = False
) -> None:
    """Choose the noise of some groups: Gaussian unless -flat, and added unless -multiply."""
    values = {} if range is None else {"noise_range": range}
    for group in groups:
        net.simulation.set(group.name, noise_flat=flat, noise_multiplies=multiply, **values)
