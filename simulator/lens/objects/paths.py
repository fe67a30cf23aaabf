"""Following an object path to the place that it names."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from simulator.lens import words
from simulator.lens.net import Net
from simulator.lens.objects import examples, networks, nodes, units
from simulator.lens.objects.members import Items, Members, Missing, Single
from simulator.lens.root import Root
from simulator.lens.sets import Set
from simulator.model.errors import SimulatorError, located, unknown
from simulator.model.network import Network

KINDS: dict[type, tuple[str, Members[Any]]] = {
    Root: ("the root", networks.ROOT),
    Net: ("a network", networks.NETWORK),
    nodes.GroupNode: ("a group", networks.GROUP),
    nodes.UnitNode: ("a unit", units.UNIT),
    nodes.BlockNode: ("a block", units.BLOCK),
    nodes.LinkNode: ("a link", units.LINK),
    nodes.LinkMemory: ("a link", units.LINK_MEMORY),
    Set: ("an example set", examples.SET),
    nodes.ExampleNode: ("an example", examples.EXAMPLE),
    nodes.EventNode: ("an event", examples.EVENT),
    nodes.RangeNode: ("a range", examples.RANGE),
    nodes.Anything: ("a graph", {}),
}
STEP = re.compile(r"(.*?)(?:[(\[]\s*(-?\d{1,18})\s*[)\]])?", re.DOTALL)
ITSELF: Single[Any] = Single(lambda owner: owner)
IGNORED: Single[Any] = Single(lambda owner: owner, lambda owner, word: None)
PARTS_OF_A_NETWORK = (Net, nodes.GroupNode, nodes.UnitNode, nodes.BlockNode, nodes.LinkNode)
MOST_REMEMBERED = 250_000


class Place(NamedTuple):
    """A field of an object, or one item of it."""

    owner: Any
    name: str = ""
    member: Single[Any] | Items[Any] = ITSELF
    item: int | None = None

    @property
    def reader(self) -> Callable[[], object]:
        if isinstance(self.member, Single):
            return partial(self.member.get, self.owner)
        if self.item is None:
            return lambda: self
        return partial(self.member.get, self.owner, self.item)

    def step(self, text: str) -> "Place":
        """The place of a field, such as `output` or `unit(2)`, of the object that is here."""
        name, item = _parsed(text)
        owner = self.reader()
        if isinstance(owner, nodes.Anything):
            return Place(owner, name, IGNORED)
        if type(owner) not in KINDS:
            what = "is not set" if owner is Missing else f"has no field '{name}'"
            raise SimulatorError(f"'{self.name}' {what}.")
        kind, members = KINDS[type(owner)]
        if (member := members.get(name)) is None:
            raise unknown(f"field of {kind} called", name, members)
        if item is not None:
            if isinstance(member, Single):
                raise SimulatorError(f"'{name}' is not an array.")
            if item not in range(length := member.length(owner)):
                raise SimulatorError(f"There is no {text}: it has {length}, counted from 0.")
        return Place(owner, name, member, item)

    def text(self, depth: int = 1) -> str:
        """The value here. An object or an array is listed, so many levels deep."""
        value = self.reader()
        if value is Missing and depth == 1:
            raise SimulatorError(f"'{self.name}' is not set.")
        return "\n".join(self._lines(depth)) if _has_parts(value) else _summary(value)

    def write(self, word: str) -> str:
        """Returns what is stored."""
        member = self.member
        if member.put is None or (isinstance(member, Items) and self.item is None):
            raise SimulatorError(f"'{self.name}' cannot be set.")
        with located(self.name):
            indices = () if self.item is None else (self.item,)
            member.put(self.owner, *indices, word)  # type: ignore[call-arg]
        return word if self.name == "name" or member is IGNORED else self.text()

    def settings(self, path: str) -> Iterator[tuple[str, str]]:
        """The path and value of each single field here that can be set."""
        for name, place in self._parts() if _has_parts(self.reader()) else [("", self)]:
            if isinstance(place.member, Single) and place.member.put:
                yield f"{path}.{name}".strip("."), place.text()

    def _parts(self) -> list[tuple[str, "Place"]]:
        if isinstance(self.member, Items) and self.item is None:
            items = range(self.member.length(self.owner))
            return [(f"{self.name}({item})", self._replace(item=item)) for item in items]
        return [(name, self.step(name)) for name in KINDS[type(self.reader())][1]]

    def _lines(self, depth: int) -> Iterator[str]:
        for name, place in self._parts():
            value = place.reader()
            yield f"{name:20}: {_summary(value)}"
            if depth > 1 and _has_parts(value):
                yield from (f"  {line}" for line in place._lines(depth - 1))


@lru_cache(maxsize=4096)
def _parsed(step: str) -> tuple[str, int | None]:
    found = STEP.fullmatch(step)
    assert found is not None
    return found[1], None if found[2] is None else int(found[2])


def _has_parts(value: object) -> bool:
    return type(value) in KINDS or isinstance(value, Place)


def _summary(value: object) -> str:
    if isinstance(value, Place) and isinstance(value.member, Items):
        return f"(an array of {value.member.length(value.owner)})"
    if type(value) in KINDS:
        return f"({KINDS[type(value)][0]})"
    return "" if value is Missing else words.shown(value)


def find(root: Root, path: str) -> Place:
    return _route(root, path)[-1]


def _route(root: Root, path: str) -> list[Place]:
    """The places along a path, from the first start at which all of it can be followed."""
    if not (path := path.removeprefix(".")):
        return [Place(root.current or root)]
    steps, problem = path.split("."), None
    for start, rest in _starts(root, steps):
        route = [Place(start, steps[0])]
        try:
            for step in rest:
                route.append(route[-1].step(step))
            return route
        except SimulatorError as error:
            problem = error
    if problem is None:
        net = root.current
        names = [*(networks.NETWORK if net else ()), *networks.ROOT]
        names += [group.name for group in (net.groups if net else ())]
        names += [other.name for other in root.nets] + [each.name for each in root.sets]
        problem = unknown("field or object called", steps[0], names)
    raise SimulatorError(
        f"{path}: {problem}" + " There is no current network." * (not root.current)
    )


def _starts(root: Root, steps: list[str]) -> Iterator[tuple[object, list[str]]]:
    net, (first, *rest), field = root.current, steps, _parsed(steps[0])[0]
    if net and field in networks.NETWORK:
        yield net, steps
    if field in networks.ROOT:
        yield root, steps
    if named_net := root.find_net(first):
        yield named_net, rest
    if net and net.network.has_group(first):
        yield nodes.GroupNode(net, first), rest
    if net and (unit := net.find_unit(first)):
        yield nodes.UnitNode(net, *unit), rest
    if named_set := root.find_set(first):
        yield named_set, rest


class Readers:
    """Remembers where paths within the current network lead, until that network changes."""

    def __init__(self, root: Root) -> None:
        self._root = root
        self._network: Network | None = None
        self._known: dict[str, Callable[[], object]] = {}

    def peek(self, path: str) -> str:
        """A single value. Anything else, even an error, is "" and is left to `getObject`."""
        try:
            if (network := self._root.net.network) is not self._network:
                self._network, self._known = network, {}
            value = (self._known.get(path) or self._reader(path))()
        except Exception:
            return ""
        return words.shown(value) if isinstance(value, (float, int, str)) else ""

    def _reader(self, path: str) -> Callable[[], object]:
        route, first = _route(self._root, path), path.removeprefix(".").partition(".")[0]
        is_lasting = not self._root.find_net(first) and all(
            isinstance(place.owner, PARTS_OF_A_NETWORK) for place in route
        )
        if is_lasting and len(self._known) < MOST_REMEMBERED:
            self._known[path] = route[-1].reader
        return route[-1].reader
