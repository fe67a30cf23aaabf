"""The ways in which programs save a table, read both as small files and as large ones."""

import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simulator
from simulator import SimulatorError
from simulator.formats import large_tables, sheet_files
from simulator.formats.sheet_files import TableFile, read_sheet
from simulator.model.number_cells import NumberCells
from simulator.model.read_options import read_options
from tests.datasets.samples import TABLES, as_text, network, parse_sheet, written

SIZE = 60
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "len": RNG.normal(5, 4, SIZE).round(2),
        "count": RNG.integers(0, 900, SIZE),
        "kind": RNG.choice(["oak", "fir"], SIZE),
    }
)
ROWS = list(FRAME.itertuples(index=False))


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """As a large file, a table is laid out by its first rows, and pandas reads it in chunks."""
    if request.param == "large":
        monkeypatch.setattr(sheet_files, "SAMPLE_SIZE", 100)
        monkeypatch.setattr(large_tables, "CELLS_AT_ONCE", 40)


@pytest.mark.parametrize("targets", [2, np.int64(2), [2], pd.RangeIndex(2, 3)], ids=repr)
def test_the_numbered_columns_of_a_frame_are_named_by_their_numbers(targets):
    numbered = FRAME.set_axis(range(3), axis=1)
    network = simulator.from_table(numbered, targets, read_as={1: "ignored"}).network
    assert network.group("input").unit_names == ("0",)
    assert sorted(network.group("output").unit_names) == ["fir", "oak"]


def lines(header, row):
    return header + "".join(row.format(*cells, n=n + 1) + "\n" for n, cells in enumerate(ROWS))


def commas(text):
    return text.replace(".", ",")


LAYOUTS = {
    "R write.csv": lines('"","len","count","kind"\n', '"{n}",{},{},"{}"'),
    "R write.csv2": commas(lines('"";"len";"count";"kind"\n', '"{n}";{};{};"{}"')),
    "R write.table": lines('"len" "count" "kind"\n', '"{n}" {} {} "{}"'),
    "R write.table, bare": lines("len count kind\n", "{n} {} {} {}"),
    "R write.table, tabs": lines('"len"\t"count"\t"kind"\n', '"{n}"\t{}\t{}\t"{}"'),
    "R write.table, commas": lines('"len","count","kind"\n', '"{n}",{},{},"{}"'),
    "R write.table, decimal commas": commas(lines('"len" "count" "kind"\n', '"{n}" {} {} "{}"')),
    "R write.table, no names": lines("", '{} {} "{}"'),
    "decimal commas and spaces": commas(lines("", "{} {} {}")),
    "pandas to_csv": FRAME.to_csv(),
    "pandas to_csv, spaces": FRAME.to_csv(sep=" "),
    "pandas to_csv, bars": FRAME.to_csv(sep="|", index=False),
    "pandas to_string": FRAME.to_string(),
    "pandas to_string, no index": FRAME.to_string(index=False),
    "Excel text": FRAME.to_csv(sep="\t", index=False, lineterminator="\r\n"),
    "Excel prn": lines("len     count   kind\n", "{:8}{:8} {:8}"),
    "Excel on an old Mac": FRAME.to_csv(index=False, lineterminator="\r"),
    "NumPy": lines("# made today\n# len count kind\n", "{:.18e} {:.18e} {}"),
    "UCI commas": lines("", "{},{},{}") + "\n\n",
    "UCI commas and spaces": lines("|1x3 Cross validator\n", "{}, {}, {}"),
    "UCI aligned": lines("", " {:7}  {:5}  {} "),
    "UCI spaces and a tab": lines("", '{:<7} {:<5}\t"{}"'),
    "UCI doubled tabs": lines("", "{}\t{}\t{}").replace("\t1", "\t\t1"),
    "ARFF": lines("% Trees\n@relation t\n@attribute kind {oak,fir}\n@data\n", "{},{},{}"),
    "a title over spaces": lines("Trees of 2024\nlen count kind\n", "{} {} {}"),
    "a title set apart": lines("All the trees that we measured in 2024\n\n", "{} {} {}"),
    "NumPy, with a footer": lines("# len count kind\n", "{} {} {}") + "# the end\n",
    "R write.table, copied rows": lines('"len" "count" "kind"\n', '"7.{n}" {} {} "{}"'),
    "pandas to_string, a named index": FRAME.rename_axis("id").to_string(),
    "pandas to_csv, grouped headings": ",size,size,tree\n" + FRAME.to_csv(),
    "a footnote wider than the table": FRAME.to_string() + "\n\nAs we measured them in May 2024",
    "subtotals": "who,len,count,kind\n"
    + "".join(
        part.to_csv(header=False) + f"Subtotal,{part['len'].sum():.2f},{part['count'].sum()},\n"
        for part in (FRAME[:25], FRAME[25:])
    )
    + f"Grand Total,,{FRAME['count'].sum()},\n",
    "pandas to_csv, after concat": FRAME.set_axis([*range(SIZE // 2)] * 2).to_csv(),
    "two files joined": FRAME[:40].to_csv(index=False) + FRAME[40:].to_csv(index=False),
    "a total and a source": FRAME.to_csv() + f"Total,,{FRAME['count'].sum()},\n\nSource: me\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_gives_the_same_columns(any_size, text):
    sheet = parse_sheet(text)
    *_, length, count, kind = sheet.columns
    assert (length, count, kind) == (*FRAME,) or not sheet.options.header
    assert sheet.numbers(length).tolist() == pytest.approx(FRAME["len"].tolist(), abs=1e-12)
    assert sheet.numbers(count).tolist() == FRAME["count"].tolist()
    assert list(sheet.columns[kind]) == FRAME["kind"].tolist()
    assert simulator.from_table(sheet, kind).network.group("input").unit_names == (length, count)


WORDY = pd.DataFrame(
    {
        "town": RNG.choice(["New York City", "Rome"], SIZE),
        "sepal length (cm)": FRAME["len"].mask(FRAME["count"] < 90),
        "by": RNG.choice(["Allen, Ms. Jo", "Braund, Mr. Owen"], SIZE),
        "k": RNG.choice(["red oak", "blue fir"], SIZE),
    }
)
WORDY_LAYOUTS = {
    "pandas to_string": WORDY.to_string(),
    "pandas to_string, no index": WORDY.to_string(index=False),
    "pandas to_string, blank gaps": WORDY.to_string(na_rep=""),
    "R write.table": WORDY.to_csv(sep=" ", quoting=csv.QUOTE_NONNUMERIC, index_label=False),
}


@pytest.mark.parametrize("text", WORDY_LAYOUTS.values(), ids=WORDY_LAYOUTS)
def test_headings_and_cells_may_hold_spaces_and_commas(any_size, text):
    sheet = parse_sheet(text)
    assert [*sheet.columns][-4:] == [*WORDY]
    np.testing.assert_array_equal(sheet.numbers("sepal length (cm)"), WORDY["sepal length (cm)"])
    for heading in "town", "by", "k":
        assert list(sheet.columns[heading]) == WORDY[heading].tolist()


def test_a_row_that_is_out_of_line_is_refused():
    text = "a b  c\n1    2\n3    4\n5    6\n\n77777 8\n\n9    0"
    with pytest.raises(SimulatorError, match="Row 6 is not lined up"):
        parse_sheet(text, options=read_options(separator="aligned"))


def test_two_lone_quotation_marks_do_not_swallow_the_rows_between(any_size):
    rows = [f"w{n}\t{n}" for n in range(40)]
    rows[30] = rows[35] = '"\t7'
    with pytest.raises(SimulatorError, match="Row 32 has a quotation mark"):
        parse_sheet("\n".join(["word\tcount", *rows]))


def test_a_total_that_does_not_add_up_is_asked_about(any_size):
    text = FRAME.to_csv() + "Total,999,99999,\n"
    with pytest.raises(SimulatorError, match=r"Row 62 \('Total'\) looks like a total"):
        parse_sheet(text)
    assert len(parse_sheet(text, options=read_options(skip="62"))) == SIZE
    assert len(parse_sheet(text, options=read_options(skip="none"))) == SIZE + 1


def test_a_first_row_with_gaps_is_no_title():
    assert parse_sheet("ann,5,,\nbob,1,2,a\ncy,2,3,b\ndi,3,3,a").rows == (1, 2, 3, 4)


def test_a_row_of_missing_numbers_is_a_row(any_size):
    sheet = parse_sheet("x,y\n" + "1,2\n" * 30 + "NA,NA\n\n,\n3,4\n")
    assert sheet.rows[-3:] == (31, 32, 35)


def test_names_tags_and_labels_are_spelt_as_in_the_file(any_size, tmp_path):
    names = [f"{n}.50" for n in range(30)] + ["007", "1.234", "1e3", "+4"]
    rows = [[name, "2.10", "NA" if n == 3 else n, f"{n % 2}.0"] for n, name in enumerate(names)]
    path = written(tmp_path, [["name", "version", "x", "y"], *rows])
    sim = simulator.from_table(path, "y", read_as={"name": "name"})
    assert sim.network.group("output").unit_names == ("0.0", "1.0")
    assert "missing: empty, NA" in sim.description
    plain = network(1, 1)
    plain.import_examples("set", path, {"version": "tag"})
    for examples in sim.examples(), plain.examples():
        assert (examples.names, examples.tags) == ((*names,), {"version": ("2.10",) * len(names)})


def test_columns_may_be_lined_up_with_spaces():
    sheet = read_sheet(TABLES / "spaces.txt")
    assert sheet.columns == {
        "len": ("1.0", "1.2", "3.0", "3.1"),
        "wid": ("2.0", "2.1", "0.5", "0.4"),
        "kind": ("a", "a", "b", "b"),
    }


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("x y z\n1.5  a\n2.5 3 b\n 4 a", ["", "4", "a"]),
        ('"x" "y"\n1 "a, b"\n2 "say \\"hi\\""', ["2", 'say "hi"']),
        ("New York\t3\nSan Juan\t4", ["San Juan", "4"]),
        ("red,size 1\nblue,size 2\nred,size 1\nred,size 2", ["red", "size 2"]),
        ("Item 1,5\nItem 2,6", ["Item 2", "6"]),
        ("a\t1 234,5\nb\t2 345,5", ["b", "2 345,5"]),
    ],
)
def test_a_space_may_be_part_of_a_cell_or_enclose_an_empty_one(text, last):
    assert [cells[-1] for cells in parse_sheet(text).columns.values()] == last


@pytest.mark.parametrize(
    ("row", "separator", "message"),
    [
        ("1.5  a", "  ", "Row 51 has fewer cells than row 1"),
        ("1.5,a", ",", "Row 51 has fewer cells than row 1"),
        ("1.5\t7", "\t", "Row 51 has fewer cells than row 1"),
        ('"1,5",7', ",", "Row 51 has fewer cells than row 1"),
        ("1,5,2,a", ",", "Row 51 has 4 cells, but row 1 has 3"),
        ("1,5,2,5,a", ",", "Row 51 has . cells, but row 1 has 3"),
        ('1,2,"a', ",", "Row 51 has a quotation mark that is never closed"),
        ("1,two,a", ",", "row 51, column 'count': 'two' is not a number"),
        ("1,inf,a", ",", "row 51, column 'count': 'inf' is not a number"),
    ],
)
def test_a_bad_row_far_down_is_named(any_size, row, separator, message):
    rows = FRAME.to_csv(index=False).replace(",", separator).splitlines()
    with pytest.raises(SimulatorError, match=message):
        simulator.from_table(parse_sheet("\n".join([*rows[:50], row, *rows[50:]])), "kind")


@pytest.mark.parametrize("top", ["x,y,z", "x,y,z,", "5,7,"])
def test_a_short_row_is_told_from_one_with_an_empty_last_cell(any_size, top):
    text = f"{top}\n" + "1,2,3\n4,1,\n" * 20 + "\n7,9\n4,1,6\n"
    with pytest.raises(SimulatorError, match="Row 43 has fewer cells than row 1"):
        parse_sheet(text)
    assert parse_sheet(text, options=read_options(skip="43")).rows[-2:] == (41, 44)


def test_a_short_row_is_found_past_the_first_250_kb():
    text = "note,x,y\n" + '"two\nlines",1.5,2.5\n' * 20_000 + "a,3.5\nb,1,2\n"
    with pytest.raises(SimulatorError, match="Row 20002 has fewer cells than row 1"):
        parse_sheet(text)


CELLS = st.sampled_from(["1", "-20", "0.5", "1e3", "", "NA", "?", "-999", "007", "1.234", "a b"])


@settings(max_examples=40, derandomize=True)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=8),
    separator=st.sampled_from(",;\t"),
    options=st.sampled_from([{}, {"missing": [-999]}, {"skip": "3, 30-31"}, {"decimal": ","}]),
)
def test_a_large_file_reads_as_a_small_one_does(rows, separator, options):
    def read():
        sheet = parse_sheet(text, options=read_options(**options))
        columns = []
        for heading in sheet.columns:
            try:
                columns.append(sheet.numbers(heading).tolist())
            except SimulatorError as problem:
                columns.append(str(problem))
        return repr((sheet.rows, columns))

    text = as_text(
        [["x", "y", "z"], *([n, n * n, n % 7] for n in range(30)), *rows, [1, 2, 3]], separator
    )
    small = read()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet_files, "SAMPLE_SIZE", 100)
        assert read() == small


def test_a_large_file_keeps_numbers_as_numbers_and_codes_as_text():
    rows = ([f"{n:06}", 10**17 + n, n / 8, "é"] for n in range(9000))
    data = as_text([["id", "card", "x", "kind"], *rows]).encode("utf-16")
    sheet = TableFile("t.csv", data).read()
    assert [isinstance(cells, NumberCells) for cells in sheet.columns.values()] == [0, 0, 1, 0]
    assert [cells[7] for cells in sheet.columns.values()] == [
        "000007",
        str(10**17 + 7),
        "0.875",
        "é",
    ]


@pytest.mark.parametrize("late", ["0.25", "0.123456789", "16777217", "1234.567", "1e-60"])
def test_a_large_file_keeps_every_digit(late, monkeypatch):
    monkeypatch.setattr(sheet_files, "SAMPLE_SIZE", 100)
    monkeypatch.setattr(large_tables, "CELLS_AT_ONCE", 40)
    cells = [*(f"{number:.3f}" for number in FRAME["len"] / 7), "NA", late, "0.1"]
    sheet = parse_sheet(as_text([["n", "x"], *enumerate(cells)]))
    assert isinstance(sheet.columns["x"], NumberCells)
    expected = [float(cell.replace("NA", "nan")) for cell in cells]
    np.testing.assert_array_equal(sheet.numbers("x"), expected)


def test_the_numbers_of_a_large_file_are_spelt_as_it_spells_them(monkeypatch):
    monkeypatch.setattr(sheet_files, "SAMPLE_SIZE", 100)
    monkeypatch.setattr(large_tables, "CELLS_AT_ONCE", 40)
    columns = {
        "sorted": [f"{n // 20}.00" for n in range(SIZE)],
        "gaps": [{41: "NA", 50: "?", 55: "007"}.get(n, str(n % 3)) for n in range(SIZE)],
        "section": [f"1.{n % 12}" for n in range(SIZE)],
    }
    rows = [[*columns], *zip(*columns.values(), strict=True)]
    rows[30:30] = [["left", "out", "here"], []]
    for heading, cells in columns.items():
        sheet = parse_sheet(as_text(rows), options=read_options(skip=[31]))
        assert isinstance(sheet.columns[heading], NumberCells)
        assert [*sheet.with_text([heading]).columns[heading]] == cells


def test_small_tables_are_read_without_importing_pandas():
    program = "import simulator, sys; simulator.load('jets-sharks'); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
