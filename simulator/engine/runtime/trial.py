"""Finding out whether helper threads make a plan faster.

They do not on a busy machine, or on cores that are far apart, and that can change during a run.
So now and then a turn is taken the other way, and the faster way is kept.
"""

import math

TURN = 0.015  # seconds for which one way is timed
PATIENCE, MOST_PATIENCE = 16, 128  # turns between trials; it grows while they change nothing
BRIEFLY = 3  # turns before helpers are first tried again, as a rival is often soon gone
FULL_SHARE = 0.8  # of their cores' time; threads that get less have rivals
STALLS = 1.15  # With rivals, helpers now and then stall a run, which a turn seldom shows.


class Trial:
    def __init__(self) -> None:
        self.helps = True  # the way of the present turn
        self._pace = {True: math.inf, False: math.inf}  # the latest, in seconds per unit of work
        self._is_trying = False
        self._was_crowded = True  # so that a busy machine is found out in the first turn
        self._patience = self._turns_left = PATIENCE
        self._seconds = self._running_seconds = self._work = 0.0

    @property
    def is_risky(self) -> bool:
        """Helpers are on trial. On a busy machine they may slow a turn several times over."""
        return self.helps and self._is_trying

    def note(self, seconds: float, running_seconds: float, work: float) -> None:
        """`running_seconds` is for how long the average thread had a core."""
        self._seconds += seconds
        self._running_seconds += running_seconds
        self._work += work
        if self._seconds >= TURN and self._work:
            is_crowded = self._running_seconds < FULL_SHARE * self._seconds
            allowance = STALLS if is_crowded and self.helps else 1
            self._end_turn(self._seconds / self._work * allowance, is_crowded)
            self._seconds = self._running_seconds = self._work = 0.0

    def _end_turn(self, pace: float, is_crowded: bool) -> None:
        before, self._pace[self.helps] = self._pace[self.helps], pace
        other = self._pace[not self.helps]
        if self._is_trying:
            self._judge(has_won=pace < other)
        elif is_crowded and not self.helps:
            self._turns_left = max(self._turns_left, self._patience)  # No core can be spare.
        else:
            self._turns_left -= 1
            # One bad turn may be a fluke, so it takes two.
            is_in_doubt = is_crowded and self._was_crowded and other == math.inf
            if is_in_doubt or min(before, pace) > other or not self._turns_left:
                self.helps, self._is_trying = not self.helps, True
        self._was_crowded = is_crowded and self.helps

    def _judge(self, has_won: bool) -> None:
        if has_won:
            self._patience = PATIENCE if self.helps else BRIEFLY
        else:
            self.helps, self._patience = not self.helps, min(4 * self._patience, MOST_PATIENCE)
        self._is_trying, self._turns_left = False, self._patience
