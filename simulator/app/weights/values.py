"""What the Weights tab can show of each link, and the statistics of that."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from simulator.app.document.figures import number
from simulator.app.document.frame import Frame
from simulator.model.arrays import Floats
from simulator.model.network import Key
from simulator.model.snapshot import KeptWeights
from simulator.model.words import count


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
    values = np.concatenate([np.zeros(0, np.float32), *(array.ravel() for array in arrays)])
    if not np.isfinite(values).all():
        values = values[np.isfinite(values)]
    if not values.size:
        return "no values"
    with np.errstate(over="ignore", invalid="ignore"):
        sizes, distances = np.abs(values), np.abs(values - (mean := values.mean()))
        figures = {
            "mean": mean,
            "variance": np.einsum("i,i->", distances, distances) / values.size,
            "mean absolute": sizes.mean(),
            "mean distance": distances.mean(),
            "maximum": sizes.max(),
        }
    words = (f"{name} {number(float(figure))}" for name, figure in figures.items())
    return " · ".join([count(values.size, "link"), *words])
