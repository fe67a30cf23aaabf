import struct

import numpy as np

from simulator.formats.output_files import GroupOutputs, OutputRecord, encode_record

HIDDEN = GroupOutputs(np.float32([[0.25], [1e-7]]))
OUTPUT = GroupOutputs(np.float32([[1 / 3, 1], [0, -2]]), np.float32([[0, 0], [1, -np.nan]]))
RECORD = OutputRecord(5, 3, np.array([-1, 0]), [HIDDEN, OUTPUT])


def test_a_text_record():
    assert encode_record(RECORD).decode().split("\n") == [
        *("5 3", "2 2"),
        *("0 -1", "1 0", "0.25", "2 1", "0.333333 0", "1 0"),
        *("1 0", "1 0", "1e-07", "2 1", "0 1", "-2 -", ""),
    ]


def test_a_binary_record():
    tick = struct.Struct(">2i i?f i?4f")
    assert encode_record(RECORD, binary=True) == (
        struct.pack(">4i", 5, 3, 2, 2)
        + tick.pack(0, -1, 1, False, 0.25, 2, True, 1 / 3, 0, 1, 0)
        + tick.pack(1, 0, 1, False, 1e-7, 2, True, 0, 1, -2, np.nan)
    )
