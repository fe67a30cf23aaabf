"""What the Weights tab can show of each link, and the statistics of that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from simulator.app.document.figures import number
from simulator.app.document.frame import Frame
from simulator.model.arrays import Floats
from simulator.model.network import Key
from simulator.model.snapshot import KeptWeights
from simulator.model.words import count

PIECE = 2**16


@dataclass(frozen=True)
class LinkValue:
    label: str
    since: KeptWeights | None = None

    def of(self, frame: Frame, key: Key) -> Floats:
        """Senders x receivers. NaN where there is nothing to compare with."""
        values = next(values for values in frame.snapshot.links if values.key == key)
        unknown = np.broadcast_to(np.float32("nan"), values.weight.shape)
        if self.since:
            return values.weight - self.since.fitting(frame.snapshot.network).get(key, unknown)
        if self == DERIVATIVES:
            return frame.gradients.get(key, unknown)
        return values.change if self == LAST_STEP else values.weight


WEIGHTS, DERIVATIVES, LAST_STEP = map(LinkValue, ("Weights", "Derivatives", "Last step"))


def statistics(arrays: Iterable[Floats]) -> str:
    """As in Lens, the mean distance is from the mean, and the maximum is of the magnitudes."""
    # Small pieces stay in the cache, which makes this several times faster for a million links.
    pieces = [
        flat[at : at + PIECE] for flat in map(np.ravel, arrays) for at in range(0, flat.size, PIECE)
    ]
    pieces = [piece if np.isfinite(piece).all() else piece[np.isfinite(piece)] for piece in pieces]
    if not (links := sum(piece.size for piece in pieces)):
        return "no values"

    def mean_of(measure: Callable[[Floats], Floats]) -> float:
        return sum(float(np.einsum("i->", measure(piece))) for piece in pieces) / links

    with np.errstate(over="ignore", invalid="ignore"):
        mean = mean_of(lambda piece: piece)
        figures = {
            "mean": mean,
            "variance": mean_of(lambda piece: np.square(piece - mean)),
            "mean absolute": mean_of(np.abs),
            "mean distance": mean_of(lambda piece: np.abs(piece - mean)),
            "maximum": max(float(np.abs(piece).max(initial=0)) for piece in pieces),
        }
    words = (f"{name} {number(figure)}" for name, figure in figures.items())
    return " · ".join([count(links, "link"), *words])
