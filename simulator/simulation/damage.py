"""Lesioning and freezing. Both only mark units and links, so both can be undone exactly."""

from dataclasses import replace
from numbers import Real

import numpy as np

from simulator.model import sites
from simulator.model.arrays import Mask
from simulator.model.errors import SimulatorError
from simulator.model.network import Network
from simulator.model.snapshot import Progress


def lesion(
    network: Network, what: str, proportion: float, progress: Progress
) -> tuple[Network, Progress]:
    if not isinstance(proportion, Real) or not 0 <= proportion <= 1:
        raise SimulatorError(f"proportion must be a number from 0 to 1, not '{proportion}'.")
    generator = np.random.default_rng([progress.seed, progress.draws])
    if proportion < 1:
        progress = replace(progress, draws=progress.draws + 1)
    for site in _sites(network, what):
        hit = site.chosen & (generator.random(site.chosen.shape) < proportion)
        network = _marked(network, replace(site, chosen=hit), "lesioned", True)
    return network, progress


def heal(network: Network, what: str | None) -> Network:
    if what is None:
        groups = tuple(replace(group, lesioned=None) for group in network.groups)
        projections = tuple(replace(p, lesioned=None) for p in network.projections)
        return replace(network, groups=groups, projections=projections)
    for site in _sites(network, what):
        network = _marked(network, site, "lesioned", False)
    return network


def set_frozen(network: Network, what: str | None, frozen: bool) -> Network:
    everything = (sites.Links(p, network.present(p)) for p in network.projections)
    for links in everything if what is None else sites.find_links(network, what):
        network = _marked(network, links, "frozen", frozen)
    return network


def _sites(network: Network, what: str) -> list[sites.Units] | list[sites.Links]:
    if sites.names_links(what):
        return sites.find_links(network, what)
    return [sites.find_units(network, what)]


def _marked(network: Network, site: sites.Units | sites.Links, mark: str, on: bool) -> Network:
    owner = site.group if isinstance(site, sites.Units) else site.projection
    old: Mask | None = getattr(owner, mark)
    new = np.where(site.chosen, on, False if old is None else old)
    change = {mark: new if new.any() else None}
    if isinstance(site, sites.Units):
        return network.with_group(replace(site.group, **change))  # type: ignore[arg-type]
    return network.with_projection(replace(site.projection, **change))  # type: ignore[arg-type]
