"""Hooks: Python functions that are called at set moments while a network runs."""

from collections.abc import Callable, MutableMapping
from enum import StrEnum
from typing import Any, Self

from simulator.model.choices import enum_member
from simulator.model.errors import SimulatorError


class Hook(StrEnum):
    """The moments at which a hook can be called, in order. An epoch here means one batch."""

    PRE_EPOCH = "pre_epoch"
    CHOOSE_EXAMPLE = "choose_example"  # may return the number of an example to run instead
    PRE_EXAMPLE = "pre_example"
    EVENT_LOADED = "event_loaded"
    PRE_EVENT = "pre_event"
    PRE_TICK = "pre_tick"
    PRE_TICK_BACK = "pre_tick_back"
    POST_TICK = "post_tick"
    POST_EVENT = "post_event"
    PRE_EXAMPLE_BACK = "pre_example_back"
    POST_EXAMPLE = "post_example"
    POST_EPOCH = "post_epoch"
    POST_UPDATE = "post_update"


class Hooks(dict[Hook, Callable[[], Any]]):
    """The function to call at each moment. A name given as text is stored as its `Hook`."""

    def __setitem__(self, name: str, function: Callable[[], Any]) -> None:
        hook = enum_member(Hook, name, "hook")
        if not callable(function):
            raise SimulatorError(f"The hook {hook} must be a function, not {function!r}.")
        super().__setitem__(hook, function)

    # A dict's own versions of these would not go through `__setitem__`.
    update = MutableMapping.update
    setdefault = MutableMapping.setdefault

    def __ior__(self, other: Any) -> Self:  # type: ignore[override, misc]
        MutableMapping.update(self, other)
        return self


PHASE_OF = {
    Hook.CHOOSE_EXAMPLE: "choose",
    Hook.PRE_EXAMPLE: "start",
    Hook.EVENT_LOADED: "load",
    Hook.PRE_EVENT: "open_event",
    Hook.PRE_TICK: "open_tick",
    Hook.PRE_TICK_BACK: "forward",
    Hook.POST_TICK: "backward",
    Hook.POST_EVENT: "advance",
    Hook.PRE_EXAMPLE_BACK: "before_backward",
    Hook.POST_EXAMPLE: "finish",
}
"""The hooks that come inside a batch, and the phase that each one ends."""

BEFORE_EVENT = {Hook.EVENT_LOADED, Hook.PRE_EVENT}
MID_TICK = {*BEFORE_EVENT, Hook.PRE_TICK, Hook.PRE_TICK_BACK, Hook.POST_TICK}
BEFORE_BACKWARD = {Hook.PRE_TICK_BACK, Hook.PRE_EXAMPLE_BACK}
