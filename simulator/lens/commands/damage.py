"""Lesions and noise."""

from simulator.lens import selection
from simulator.lens.arguments import Groups, LinkType, Real, groups_named, units_named
from simulator.lens.command import command, used_as
from simulator.lens.net import Net
from simulator.model.errors import SimulatorError
from simulator.model.network import Field
from simulator.model.sites import What


def _units(net: Net, names: str, proportion: float | None) -> What:
    """With a proportion, the names are those of groups."""
    if proportion is None:
        return selection.units(net.network, units_named(net.root, names))
    groups = selection.units(net.network, groups_named(net.root, names))
    return net.simulation.sample(groups, proportion)


@used_as("units | groups proportion")
@command
def lesion_units(net: Net, names: str, proportion: float | None = None) -> None:
    """Silence some units, or each unit of some groups with a given probability."""
    net.simulation.lesion(_units(net, names, proportion))
    for group in net.groups:
        if group.lesioned is not None:
            net.units.values(group.name, Field.OUTPUT)[group.lesioned] = 0


@used_as("[units | groups proportion]")
@command
def heal_units(net: Net, names: str = "*", proportion: float | None = None) -> None:
    """Heal all units, some units, or each unit of some groups with a given probability."""
    net.simulation.heal(_units(net, names, proportion))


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
    simulation = net.simulation
    hit = simulation.sample(selection.links(net.network, into=groups, type=type), proportion)
    if value is not None:
        simulation.set_weights(hit, value)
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
