"""The commands that lesion and freeze. Both only mark units and links, so both undo exactly."""

from dataclasses import replace
from functools import partial
from numbers import Real

import numpy as np

from simulator.model import sites
from simulator.model.arrays import Doubles, Mask
from simulator.model.errors import SimulatorError
from simulator.model.fast_replace import fast_replace
from simulator.model.network import Network, Trait
from simulator.model.sites import Addresses, Links, Site, Units
from simulator.simulation.calls import Call, in_brief
from simulator.simulation.command import command
from simulator.simulation.state import State


def sample(state: State, what: Addresses, proportion: float) -> list[Site]:
    """Pick some of the units or links at an address, each with the probability `proportion`."""
    found = sites.sites_at(state.network, what)
    if not isinstance(proportion, Real) or not 0 <= proportion <= 1:
        raise SimulatorError(f"proportion must be a number from 0 to 1, not '{proportion}'.")
    if proportion == 1:
        return found
    rng = state.damage_rng()
    state.advance_rng()

    def draws(site: Site) -> Doubles:
        return (
            rng.random(site.group.size)
            if isinstance(site, Units)
            else site.storage.drawn(rng.random)
        )

    return [replace(site, chosen=site.chosen & (draws(site) < proportion)) for site in found]


def _lesion_label(what: Addresses, proportion: float = 1.0) -> str:
    share = f"{proportion:.0%} of " if proportion < 1 else ""
    return f"Lesion {share}{in_brief(what)}".strip()


def _label(verb: str, what: Addresses | None = None) -> str:
    return f"{verb} {in_brief(what) or 'all'}"


@command(label=_lesion_label, while_training=True, compares_scores=True)
def lesion(state: State, what: Addresses, *, proportion: float = 1.0) -> None:
    """Silence units or links until they are healed. Their weights are kept.

    Args:
        what: An address, such as `hidden:2` or `hidden->output`, or a list of addresses.
        proportion: The probability with which each unit or link is lesioned.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.lesion("hidden:0-1")
        >>> sim.outputs("hidden")[0, :2].tolist()
        [0.0, 0.0]
    """
    state.set_network(_marked(state.network, sample(state, what, proportion), "lesioned", True))
    state.forget_best()
    state.mark(Call(lesion, what, proportion=proportion))


@command(label=partial(_label, "Heal"), while_training=True, compares_scores=True)
def heal(state: State, what: Addresses | None = None) -> None:
    """Undo lesions.

    Args:
        what: The address of the units or links to heal. By default it is all of them.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.lesion("hidden->output", proportion=0.5)
        >>> sim.heal()
    """
    network = state.network
    if what is None:
        groups = tuple(replace(group, lesioned=None) for group in network.groups)
        projections = tuple(replace(p, lesioned=None) for p in network.projections)
        state.set_network(replace(network, groups=groups, projections=projections))
    else:
        state.set_network(_marked(network, sites.sites_at(network, what), "lesioned", False))
    state.forget_best()
    state.mark(Call(heal, what))


@command(label=partial(_label, "Freeze"), while_training=True)
def freeze(state: State, what: Addresses | None = None) -> None:
    """Stop links from learning.

    Args:
        what: The address of the links, or of the units that they enter. By default it is all links.

    Example:
        >>> sim = simulator.load("xor")
        >>> before = sim.weights("input->hidden")
        >>> sim.freeze("input->hidden")
        >>> _ = sim.train(10)
        >>> bool((sim.weights("input->hidden") == before).all())
        True
    """
    _set_frozen(state, what, True)
    state.mark(Call(freeze, what))


@command(label=partial(_label, "Thaw"), while_training=True)
def thaw(state: State, what: Addresses | None = None) -> None:
    """Let frozen links learn again.

    Args:
        what: The address of the links, or of the units that they enter. By default it is all links.

    Example:
        >>> sim = simulator.load("xor")
        >>> sim.freeze()
        >>> sim.thaw("hidden->output")
    """
    _set_frozen(state, what, False)
    state.mark(Call(thaw, what))


def _set_frozen(state: State, what: Addresses | None, frozen: bool) -> None:
    """A whole group's adaptive gains go with its links."""
    network = _marked(state.network, [*sites.links_at(state.network, what)], "frozen", frozen)
    everything = [Units(group, np.ones(group.size, bool)) for group in network.groups]
    for site in everything if what is None else sites.sites_at(network, what):
        if isinstance(site, Units) and site.chosen.all():
            group = network.group(site.group.name)
            traits = group.traits | {Trait.FROZEN} if frozen else group.traits - {Trait.FROZEN}
            network = network.with_group(replace(group, traits=traits))
    state.set_network(network)


def _marked(network: Network, chosen: list[Site], mark: str, on: bool) -> Network:
    def updated(old: Mask | None, site: Site) -> Mask | None:
        new = np.where(site.chosen, on, False if old is None else old)
        return new if new.any() else None

    for site in chosen:
        if isinstance(site, Links):
            projection = network.projection(site.projection.key) or site.projection
            change = {mark: updated(getattr(projection, mark), site)}
            network = network.with_projection(replace(projection, **change))  # type: ignore[arg-type]
        else:
            group = network.group(site.group.name)
            network = network.with_group(
                fast_replace(group, lesioned=updated(group.lesioned, site))
            )
    return network
