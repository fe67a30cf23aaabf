"""Caches for derived values, which tell from revisions when those are out of date."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Holds one value, and makes it again when asked for with other revisions.

    A revision is anything that compares unequal once its subject has changed: a count that the
    subject's owner keeps, or the subject itself if that is immutable. So whoever changes
    something never needs to know which caches exist.
    """

    def __init__(self) -> None:
        self._entry: tuple[object, Value] | None = None

    def get(self, revisions: object, make: Callable[[], Value]) -> Value:
        """Return the value for these revisions, calling `make` unless it is already held."""
        if (entry := self._entry) and entry[0] == revisions:
            return entry[1]
        self._entry = entry = None  # Free the old value first, as it may be large.
        self._entry = revisions, make()
        return self._entry[1]

    def put(self, revisions: object, value: Value) -> None:
        """Hold a value that was made elsewhere from these revisions."""
        self._entry = revisions, value

    def is_current(self, revisions: object) -> bool:
        """Return whether the value that is held was made from these revisions."""
        return self._entry is not None and self._entry[0] == revisions

    def current(self, revisions: object) -> Value | None:
        """Return the value that is held if it was made from these revisions, or else None."""
        return entry[1] if (entry := self._entry) and entry[0] == revisions else None

    @property
    def latest(self) -> Value | None:
        """The value that was made last, even if it is out of date, or None."""
        return self._entry[1] if self._entry else None


class DictCache(dict[Hashable, dict[Key, Value]]):
    """Holds a dict for its user to fill, and empties it when asked for with other revisions.

    `cache[revisions]` is that dict. Finding it runs no Python, which matters where a script reads
    a field for every unit on every tick.
    """

    def __missing__(self, revisions: Hashable) -> dict[Key, Value]:
        self.clear()
        return self.setdefault(revisions, {})
