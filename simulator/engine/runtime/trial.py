"""Finding out whether helper threads make a plan faster.

They do not on a busy machine, or on cores that are far apart, and that can change during a run.
So now and then a turn is taken the other way, and the faster way is kept.
"""

import math

TURN = 0.015  # seconds for which one way is timed
PATIENCE, MOST_PATIENCE = 16, 128  # turns between trials; it doubles while they change nothing
BRIEFLY = 2  # turns before helpers are first tried again, as a rival is often soon gone
FULL_SHARE = 0.8  # of their cores' time; threads that get less have rivals
CROWDED_TURN = 8  # what a turn then counts for


class Trial:
    def __init__(self) -> None:
        self.helps = True  # the way of the present turn
        self._pace = {True: math.inf, False: math.inf}  # the latest, in seconds per unit of work
        self._is_trying = False
        self._patience = self._turns_left = PATIENCE
        self._seconds = self._running_seconds = self._work = 0.0

    def note(self, seconds: float, running_seconds: float, work: float) -> None:
        """`running_seconds` is for how long the average thread had a core."""
        self._seconds += seconds
        self._running_seconds += running_seconds
        self._work += work
        if self._seconds >= TURN and self._work:
            is_crowded = self._running_seconds < FULL_SHARE * self._seconds
            self._end_turn(self._seconds / self._work, is_crowded)
            self._seconds = self._running_seconds = self._work = 0.0

    def _end_turn(self, pace: float, is_crowded: bool) -> None:
        before, self._pace[self.helps] = self._pace[self.helps], pace
        other = self._pace[not self.helps]
        if not self._is_trying:
            self._turns_left -= CROWDED_TURN if is_crowded and self.helps else 1
            if self._turns_left <= 0 or min(before, pace) > other:  # One slow turn may be a fluke.
                self.helps, self._is_trying = not self.helps, True
            return
        if pace < other:
            self._patience = PATIENCE if self.helps else BRIEFLY
        else:
            self.helps, self._patience = not self.helps, min(2 * self._patience, MOST_PATIENCE)
        self._is_trying, self._turns_left = False, self._patience
