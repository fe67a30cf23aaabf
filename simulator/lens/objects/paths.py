"""Resolving an object path, such as `hidden.unit(2).output`, to the field that it names."""

from collections.abc import Iterator

from simulator.lens.objects import networks, nodes
from simulator.lens.objects.references import Reference, field_and_item
from simulator.lens.root import Root
from simulator.lens.words import as_text
from simulator.model.errors import SimulatorError, unknown

MAX_CACHED_PATHS = 100_000
MAX_STEPS = 200
SCALARS = (float, int, str)


def peek(root: Root, path: str) -> str:
    """Read the single value at a path quickly, or return "" to leave the path to `getObj`."""
    try:
        net = root.current
        value = (
            (net and net.resolved_paths(root.names_revision).get(path)) or find(root, path)
        ).read()
    except Exception:
        return ""
    return as_text(value) if isinstance(value, SCALARS) else ""


def find(root: Root, path: str) -> Reference:
    """Resolve a path, from the current network's cache if it has been followed before."""
    known: dict[str, Reference] = (
        net.resolved_paths(root.names_revision) if (net := root.current) else {}
    )
    if path in known:
        return known[path]
    if path.count(".") > MAX_STEPS:
        raise SimulatorError(f"An object path can have at most {MAX_STEPS} steps.")
    reference = _from_its_owner(root, path) or _from_the_start(root, path)
    if reference.is_cacheable and len(known) < MAX_CACHED_PATHS:
        known[path] = reference
    return reference


def _from_its_owner(root: Root, path: str) -> Reference | None:
    """Step on from the path's last object, which is likely to be cached already."""
    owner, _, last = path.rpartition(".")
    try:
        return find(root, owner).step(last) if owner else None
    except SimulatorError:  # From another start, all of the path may yet be followed.
        return None


def _from_the_start(root: Root, path: str) -> Reference:
    """Follow a path from the first object at which all of it can be followed."""
    if not (path := path.removeprefix(".")):
        return Reference(root, root.current or root)
    steps, problem = path.split("."), None
    for reference, rest in _starts(root, steps):
        try:
            for step in rest:
                reference = reference.step(step)
            return reference
        except SimulatorError as error:
            problem = error
    problem = problem or unknown("field or object called", steps[0], _first_words(root))
    hint = "" if root.current else " There is no current network."
    raise SimulatorError(f"{path}: {problem}{hint}")


def _starts(root: Root, steps: list[str]) -> Iterator[tuple[Reference, list[str]]]:
    net, (first, *rest), field = root.current, steps, field_and_item(steps[0])[0]
    if net and field in networks.NETWORK:
        yield Reference(root, net, is_cacheable=True), steps
    if field in networks.ROOT:
        yield Reference(root, root), steps
    if named_net := root.find_net(first):
        yield Reference(root, named_net, first), rest
    if net and net.has_group(first):
        yield Reference(root, nodes.GroupNode(net, first), first, is_cacheable=True), rest
    if net and (unit := net.find_unit(first)):
        yield Reference(root, nodes.UnitNode(net, *unit), first, is_cacheable=True), rest
    if named_set := root.env.find_set(first):
        yield Reference(root, named_set, first), rest


def _first_words(root: Root) -> list[str]:
    net = root.current
    names = [*networks.NETWORK, *(group.name for group in net.groups)] if net else []
    names += [other.name for other in root.nets] + [examples.name for examples in root.env.sets]
    return [*networks.ROOT, *names]
