"""The matrix product that does the forward pass, the backward pass and the weight gradient."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated

from simulator.engine.compiling.cpu import LANES, REGISTERS
from simulator.engine.compiling.op import Division, Op, Steps, divisible
from simulator.engine.compiling.operands import Axes, Float32, SomeRows, Tick
from simulator.engine.compiling.vector import Vector, View, registers, splat, zip_high, zip_low
from simulator.model.arrays import Floats

Left = Annotated[View[Float32], Axes("rows", "depth", strided=True)]
Right = Annotated[View[Vector], Axes("depth", "units", strided=True)]

HEIGHTS = (6, 4, 2, 1)
SLAB = 128  # rows of a large right-hand matrix that are used together, while they are in the cache
LARGE = 100_000  # elements
ZIPS = LANES.bit_length() - 1


def _tiled_product(height: int, width: int) -> Op:
    def product(
        a: Left, b: Right, start: SomeRows, result: SomeRows, per_tick: int, tick: Tick
    ) -> None:
        """result = start + a @ b, in tiles of `height` rows by `width` vectors held in registers.

        The sum covers `per_tick` rows of b for each tick so far.
        """
        depth = min(b.rows, per_tick * (tick + 1))
        tile = registers()
        j = 0
        while j + width <= result.width:
            i = 0
            while i + height <= result.rows:
                for r in range(height):
                    for v in range(width):
                        tile[r * width + v] = start[i + r, j + v]
                for k in range(depth):
                    for r in range(height):
                        for v in range(width):
                            tile[r * width + v] += a[i + r, k] * b[k, j + v]
                for r in range(height):
                    for v in range(width):
                        result[i + r, j + v] = tile[r * width + v]
                i += height
            j += width

    return Op(
        product,
        f"product_{height}x{width}",
        Division("units", width * LANES, (1 + 5 / height) * 15e-12),
    )


def _widths(height: int) -> list[int]:
    """The tile widths that leave registers for a row of b and a value of a."""
    wanted = (8, 4, 3, 2, 1) if height == 1 else (4, 3, 2, 1)
    return [width for width in wanted if (height + (height > 1)) * width + 1 <= REGISTERS]


TILES = {(h, w): _tiled_product(h, w) for h in HEIGHTS for w in _widths(h)}


def _cover(start: int, end: int, sizes: Sequence[int]) -> Iterator[tuple[slice, int]]:
    """Cut a stretch into runs of equal tiles, largest first."""
    for size in sizes:
        if span := (end - start) // size * size:
            yield slice(start, start + span), size
            start += span


@cache
def _tiling(rows: int, units: int) -> list[tuple[Op, slice, slice]]:
    """The tiles that cover a result, and the rows and units of each run of them."""
    # A tile one vector wide waits on its loads, so an odd one out joins two others if it can.
    is_odd = units // LANES % 2 and units > 2 * LANES and rows >= 4 and (6, 3) not in TILES
    edge = units - 3 * LANES if is_odd and (4, 3) in TILES else units
    return [
        (TILES[height, width // LANES], down, across)
        for first, last, narrowest in ((0, edge, 1), (edge, units, 3))
        for down, height in _cover(0, rows, [h for h in HEIGHTS if (h, narrowest) in TILES])
        for across, width in _cover(first, last, [w * LANES for w in _widths(height)])
    ]


def multiply(
    steps: Steps, a: Floats, b: Floats, start: Floats, result: Floats, per_tick: int | None = None
) -> None:
    """Plan result = start + a @ b. With `per_tick`, the sum runs over the ticks so far."""
    (rows, depth), units = a.shape[-2:], b.shape[-1]
    slab = SLAB if per_tick is None and depth * units > LARGE else depth
    for k in range(0, depth, slab):
        inner = slice(k, k + slab)
        for tile, down, across in _tiling(rows, units):
            so_far = result if k else start
            block = ..., down, across
            steps.add(
                tile,
                a[..., down, inner],
                b[..., inner, across],
                so_far[block],
                result[block],
                per_tick or depth,
            )


@divisible("receivers", LANES, 0.4e-9)
def transpose(
    source: Annotated[View[Vector], Axes("senders", "receivers", strided=True)],
    result: Annotated[View[Vector], Axes("receivers", "padded senders")],
) -> None:
    """Turn squares of LANES x LANES over, by interleaving their halves again and again."""
    x, y = registers(), registers()
    for i in range(result.width):
        for j in range(source.width):
            for r in range(LANES):
                row = i * LANES + r
                x[r] = source[row, j] if row < source.rows else splat(0.0)
            for _ in range(ZIPS):
                for r in range(LANES // 2):
                    y[2 * r] = zip_low(x[r], x[r + LANES // 2])
                    y[2 * r + 1] = zip_high(x[r], x[r + LANES // 2])
                for r in range(LANES):
                    x[r] = y[r]
            for r in range(LANES):
                result[j * LANES + r, i] = x[r]
