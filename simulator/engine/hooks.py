"""The moments at which Python can be called during a run."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from simulator.model.errors import SimulatorError, unknown


class Hook(StrEnum):
    """In the order in which they come. An epoch, in these names only, is one batch."""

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


Hooks = dict[Hook, Callable[[], Any]]

PHASE_OF = {
    Hook.CHOOSE_EXAMPLE: "choose",
    Hook.PRE_EXAMPLE: "start",
    Hook.EVENT_LOADED: "load",
    Hook.PRE_EVENT: "open_event",
    Hook.PRE_TICK: "open_tick",
    Hook.PRE_TICK_BACK: "forward",
    Hook.POST_TICK: "backward",
    Hook.POST_EVENT: "advance",
    Hook.PRE_EXAMPLE_BACK: "turn",
    Hook.POST_EXAMPLE: "finish",
}
"""The hooks that come inside a batch, and the phase that each one ends."""

BEFORE_EVENT = {Hook.EVENT_LOADED, Hook.PRE_EVENT}
BEFORE_BACKWARD = {Hook.PRE_TICK_BACK, Hook.PRE_EXAMPLE_BACK}
NAMES = frozenset(Hook)


def check_hooks(hooks: Hooks) -> None:
    """A hook with a misspelt name would never be called."""
    for name, function in hooks.items():
        if name not in NAMES:
            raise unknown("hook", name, Hook)
        if not callable(function):
            raise SimulatorError(f"The hook {name} must be a function, not {function!r}.")
