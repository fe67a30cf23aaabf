"""Finding out whether helper threads make a plan faster.

They do not on a busy machine, or on cores that are far apart, and that can change during a run.
"""

import math

TURN = 0.015  # seconds for which one way is timed
FIRST_PATIENCE, MOST_PATIENCE = 8, 64  # turns between trials of the other way


class Trial:
    def __init__(self) -> None:
        self.helps = True  # the way of the present turn
        self._pace = {True: math.inf, False: math.inf}  # the latest, in seconds per unit of work
        self._is_trying = False
        self._patience = self._turns_left = FIRST_PATIENCE
        self._seconds = self._work = 0.0

    def note(self, seconds: float, work: float) -> None:
        self._seconds += seconds
        self._work += work
        if self._seconds >= TURN and self._work:
            self._end_turn(self._seconds / self._work)
            self._seconds = self._work = 0.0

    def _end_turn(self, pace: float) -> None:
        before, self._pace[self.helps] = self._pace[self.helps], pace
        other = self._pace[not self.helps]
        if self._is_trying:
            has_won = pace < other
            self.helps ^= not has_won
            self._patience = (
                FIRST_PATIENCE // 2 if has_won else min(2 * self._patience, MOST_PATIENCE)
            )
            self._is_trying, self._turns_left = False, self._patience
            return
        self._turns_left -= 1
        if not self._turns_left or min(before, pace) > other:  # One slow turn may be a fluke.
            self.helps, self._is_trying = not self.helps, True
