"""The commands that set, freeze, save and load weights.

-group and -unit pick links by their receivers, and -type by their type.
"""

from simulator.formats.weight_files import decode_weights, encode_weights
from simulator.lens import selection
from simulator.lens.arguments import Groups, LinkType, Real, Units
from simulator.lens.command import command
from simulator.lens.net import Net
from simulator.lens.objects.fields import LINK_PARAMETERS
from simulator.lens.shared_link_types import LARGEST_IN_ORDER, has_uncertain_order
from simulator.lens.starting_weights import redraw_weights
from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.network import Network
from simulator.model.parameters import Level, changed
from simulator.model.sites import Addresses
from simulator.simulation.calls import Call
from simulator.simulation.commands.weight_files import set_weight_list, weight_list
from simulator.simulation.commands.weights import note_weights_changed, randomize
from simulator.simulation.weight_lists import random_pattern

UNSEEDED = (
    "The random links were drawn without a seed from the script, or after examples ran in a random "
    "order. Before they are made, give `seed N` with the seed of the run that saved the weights."
)
UNCERTAIN_ORDER = (
    "Sparse links of type '{0.type}' reach '{0.receiver}' from several groups, one of over {1} "
    "units, and Lens orders such links by memory address. Give each projection its own -type, in "
    "Lens too; or have Lens list the trained links with printLinkValues, as docs/lens.md shows."
)


def _chosen(net: Net, groups: Groups | None, units: Units | None, type: str | None) -> Addresses:
    """Select links by type, or else whole receivers, so that freezing includes their gains."""
    receivers = selection.receivers(net.network, groups, units)
    if type is None:
        return selection.units(net.network, receivers)
    return selection.links(net.network, into=receivers, type=type)


def _frozen(no_frozen: bool, only_frozen: bool) -> bool | None:
    if no_frozen and only_frozen:
        raise SimulatorError("-noFrozen and -onlyFrozen together leave no link.")
    return only_frozen if no_frozen or only_frozen else None


@command
def rand_weights(
    net: Net,
    *,
    group: Groups | None = None,
    unit: Units | None = None,
    type: LinkType | None = None,
    mean: Real = None,
    range: Real = None,
) -> None:
    """Draw new weights for the links into some groups or units, by default all, frozen or not."""
    simulation, network = net.simulation, net.network
    given = changed({}, {"rand_mean": mean, "rand_range": range}, Level.PROJECTION)
    for receivers in selection.ordered_runs(network, selection.receivers(network, group, unit)):
        chosen = selection.links(network, into=receivers, type=type)
        redraw_weights(simulation, chosen, net.env.rng, **given)
    simulation.state.advance_rng()
    note_weights_changed(simulation.state, Call(randomize))


@command
def freeze_weights(
    net: Net,
    *,
    group: Groups | None = None,
    unit: Units | None = None,
    type: LinkType | None = None,
) -> None:
    """Stop the links into some groups or units, by default all, from changing."""
    net.simulation.freeze(_chosen(net, group, unit, type))


@command
def thaw_weights(
    net: Net,
    *,
    group: Groups | None = None,
    unit: Units | None = None,
    type: LinkType | None = None,
) -> None:
    """Let the links into some groups or units, by default all, learn again."""
    net.simulation.thaw(_chosen(net, group, unit, type))


@command
def set_link_values(
    net: Net,
    field: str,
    value: Real,
    *,
    group: Groups | None = None,
    unit: Units | None = None,
    type: LinkType | None = None,
) -> None:
    """Set a parameter, such as learningRate or max, for some links. A dash unsets it."""
    if field not in LINK_PARAMETERS:
        raise unknown("link parameter", field, LINK_PARAMETERS)
    net.simulation.set(_chosen(net, group, unit, type), **{LINK_PARAMETERS[field].name: value})


@command
def save_weights(
    net: Net,
    file: str,
    *,
    values: int = 1,
    text: bool = False,
    no_frozen: bool = False,
    only_frozen: bool = False,
) -> str:
    """Write a weight file. -values 2 adds each link's last change, and -values 3 its rate too."""
    weights = weight_list(net.state, values, _frozen(no_frozen, only_frozen))
    net.env.files.write(file, encode_weights(weights, text=text))
    return file


def _refusal_reason(network: Network) -> str:
    """Explain why a network takes only weight files with its own checksum, and how to go on."""
    for projection in network.projections:
        if projection.is_random and has_uncertain_order(network, projection):
            return UNCERTAIN_ORDER.format(projection.key, LARGEST_IN_ORDER)
    return UNSEEDED


@command
def load_weights(net: Net, file: str, *, no_frozen: bool = False, only_frozen: bool = False) -> str:
    """Read a weight file, which must hold as many links as it is to fill."""
    frozen = _frozen(no_frozen, only_frozen)
    weights = decode_weights(net.env.files.read(file), file)
    with located(file):
        if random_pattern(net.network) not in (None, weights.pattern):
            raise SimulatorError(f"It cannot fit this network. {_refusal_reason(net.network)}")
        set_weight_list(net.state, weights, frozen)
    return file
