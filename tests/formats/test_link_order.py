import numpy as np
import pytest

from simulator.model.link_order import incoming_links, link_numbers
from simulator.model.network import Group, Key, Network, Projection
from simulator.model.sites import links_at


def links_by_number(network):
    """Each link as its key, sender and receiver."""
    links = {
        int(numbers[sender, receiver]): (key, sender, receiver)
        for key, numbers in link_numbers(network, links_at(network, None)).items()
        for sender, receiver in np.argwhere(network.present(network.projection(key))).tolist()
    }
    return [links[number] for number in range(network.link_count)]


def random_network(seed, sparse):
    rng = np.random.default_rng(seed)
    groups = tuple(Group(name, int(rng.integers(1, 5))) for name in "abcd")
    pairs = [(sender, receiver, kind) for sender in groups for receiver in groups for kind in "xy"]
    projections = tuple(
        Projection(
            Key(sender.name, receiver.name, kind),
            absent=rng.random((sender.size, receiver.size)) < 0.5
            if sparse and number % 3
            else None,
            made=int(rng.integers(5)),
            arrivals=rng.integers(5, size=receiver.size) if sparse and rng.random() < 0.5 else None,
        )
        for number in rng.permutation(len(pairs))[: rng.integers(20)]
        for sender, receiver, kind in [pairs[number]]
    )
    return Network(groups=groups, projections=projections)


@pytest.mark.parametrize("seed", range(80))
def test_link_numbers_follow_each_units_bundles(seed):
    network = random_network(seed, sparse=seed < 60)
    assert links_by_number(network) == [
        (bundle.projection.key, sender, unit)
        for group in network.groups
        for unit in range(group.size)
        for bundle in incoming_links(network, group, unit)
        for sender in bundle.senders
    ]


INTO_OUT = [5010, 5030, 5031, 5020, 5022, 5023, 5040, 5110, 5130, 5131, 5140, 5122]
INTO_MID = [4030, 4031, 4010, 4020]


@pytest.mark.parametrize(
    ("order", "expected"),
    [("bias a out b mid", INTO_OUT + INTO_MID), ("bias a b mid out", INTO_MID + INTO_OUT)],
)
def test_the_order_is_that_of_a_file_written_by_lens(order, expected):
    """Each number is 100 x the receiver's code + the sender's."""
    sizes = {"bias": 1, "a": 4, "b": 2, "mid": 1, "out": 2}
    codes = {name: 10 * place for place, name in enumerate(sizes, 1)}

    def projection(sender, receiver, **details):
        return Projection(Key(sender, receiver, sender), **details)

    singles = np.array([[1, 0], [0, 0], [1, 1], [1, 0]], bool)
    network = Network(
        groups=tuple(Group(name, sizes[name]) for name in order.split()),
        projections=(
            projection("bias", "out", made=0),
            projection("b", "out", made=1),
            projection("a", "out", absent=~singles, made=2, arrivals=np.array([2, 4])),
            projection("mid", "out", made=3),
            projection("b", "mid", made=5),
            projection("bias", "mid", made=6),
            projection("a", "mid", absent=~np.eye(4, 1, dtype=bool), made=7),
        ),
    )
    assert expected == [
        100 * (codes[key.receiver] + receiver) + codes[key.sender] + sender
        for key, sender, receiver in links_by_number(network)
    ]
