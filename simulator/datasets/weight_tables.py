"""Weights that are given in a table, for networks that are wired rather than trained."""

import numpy as np

from simulator.model.arrays import Floats
from simulator.model.errors import SimulatorError
from simulator.model.network import Group
from simulator.model.sheets import Sheet


def weights_from_sheet(sheet: Sheet, sender: Group, receiver: Group) -> Floats:
    """Senders x receivers, with NaN for no link. The first column names the rows.

    If it names the receivers rather than the senders, the table is read the other way, so that
    one table can give both directions.
    """
    rows = next(iter(sheet.columns.values()))
    for down, across in (sender, receiver), (receiver, sender):
        if _named_in(down, set(rows)) and _named_in(across, set(sheet.columns)):
            table = np.column_stack([sheet.numbers(name) for name in across.unit_names])
            table = table[[rows.index(name) for name in down.unit_names]]
            return np.asarray(table if down is sender else table.T, np.float32)
    raise SimulatorError(
        f"{sheet.source} needs a row for each named unit of '{sender.name}' and a column for "
        f"each of '{receiver.name}', or the other way round."
    )


def _named_in(group: Group, names: set[str]) -> bool:
    return bool(group.unit_names) and names.issuperset(group.unit_names)
