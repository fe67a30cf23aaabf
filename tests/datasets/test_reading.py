import re
from contextlib import suppress
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simulator
from simulator import SimulatorError
from simulator.formats.sheet_files import parse_sheet, pasted_cells, read_sheet
from simulator.model.numerals import read_number
from tests.datasets.samples import as_text

WORDS = st.sampled_from(["tourbé", "red, dark", "a;b", 'say "hi"', "plain"])
NUMBERS = st.integers(-(10**7), 10**7).map(lambda cents: cents / 100)


@given(
    rows=st.lists(st.tuples(NUMBERS, WORDS, NUMBERS), min_size=3, max_size=8),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from([[], [["Survey"]], [["Survey", "", ""], []], [["By", "me"], []]]),
    padding=st.sampled_from(["", " ", "\xa0"]),
    gaps=st.booleans(),
)
def test_a_table_reads_the_same_however_it_was_saved(
    tmp_path_factory, rows, separator, decimal, encoding, ending, title, padding, gaps
):
    grid = [*title, ["x", f"kind{padding}", "y"]]
    for x, kind, y in rows:
        x, y = (f"{padding}{number}".replace(".", decimal) for number in (x, y))
        grid += [[x, kind + padding, y], *[["", "", ""]] * gaps]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(as_text(grid, separator).replace("\n", ending).encode(encoding))
    sheet = read_sheet(path)
    assert (
        list(zip(sheet.numbers("x"), sheet.columns["kind"], sheet.numbers("y"), strict=True))
        == rows
    )


@settings(max_examples=300)
@given(st.text('ab01.,;"\t\n\n -e%', max_size=40))
def test_any_text_gives_a_sound_network_or_a_message(text):
    with suppress(SimulatorError):
        sheet = parse_sheet(f"x,y\n1,a\n2,b\n{text}")
        sim = simulator.from_table(sheet, list(sheet.columns)[-1])
        assert np.isfinite(sim.examples().values).all()


@pytest.mark.parametrize(
    ("text", "value"),
    [("1 234,5", 1234.5), ("$1,234.50", 1234.5), ("1.234.567", 1234567), ("−2e-1", -0.2),
     ("12,5 %", 0.125), ("(3)", -3), ("0,123", 0.123), (".5", 0.5)],
)  # fmt: skip
def test_numbers_are_read_as_people_write_them(text, value):
    assert read_number(text, None) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1,234;a\n2;b", "row 2, column 'x': '1,234' could be 1.234 or 1234"),
        ("x,y\n1,a\n\n2,b\n3 kg,a", "row 5, column 'x': '3 kg' is not a number"),
        ("x,y\n1,a\n2,5,b\n3,a", "Row 3 has 3 cells, but row 1 has 2"),
        ("x,y\n1,5,2\n2,5,3\n3,5,4", "Row 2 has 3 cells, but row 1 has 2"),
        ("x,x,y\n1,2,3", "two columns called 'x'"),
        ('x,y\n1,"a\n2,b\n3,a', "quotation mark"),
        ("x,y\n", "no rows"),
    ],
)
def test_doubt_gets_a_message_that_names_the_place(text, message):
    with pytest.raises(SimulatorError, match=re.escape(message)):
        parse_sheet(text).numbers("x")


def test_other_cells_settle_an_ambiguous_number():
    assert parse_sheet("x;y\n1,234;0,5").numbers("x") == [1.234]
    assert parse_sheet("x;y\n1,234;0.5").numbers("x") == [1234]


def test_totals_and_footnotes_are_left_out_and_reported():
    sheet = parse_sheet("who,x,y\na,1,2\nb,3,4\nTotal,4,6\n\nSource: me")
    assert sheet.columns["who"] == ("a", "b")
    assert len(sheet.notes) == 2


def test_a_table_needs_no_header():
    assert parse_sheet("1,2\n3,4").columns == {"column 1": ("1", "3"), "column 2": ("2", "4")}


@pytest.mark.parametrize("text", ["1\t0\n0\t1\n", "1 0\r\n0 1", "1,0,\n0,1,", "a;b\n1;0\n0;1"])
def test_pasted_cells_may_be_separated_in_any_way(text):
    assert [row[:2] for row in pasted_cells(text)[0]] == [["1", "0"], ["0", "1"]]


def test_a_workbook_is_read(tmp_path):
    def words(at, text):
        return f'<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>'

    with ZipFile(path := tmp_path / "book.xlsx", "w") as book:
        book.writestr(
            "_rels/.rels",
            '<Relationships><Relationship Id="w" Target="xl/workbook.xml" Type="http://schemas.'
            'openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        )
        book.writestr(
            "xl/workbook.xml",
            '<workbook xmlns:r="r"><sheets><sheet name="S" r:id="s"/></sheets></workbook>',
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            '<Relationships><Relationship Id="s" Target="worksheets/s.xml" Type="http://schemas.'
            'openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>',
        )
        book.writestr(
            "xl/worksheets/s.xml",
            f'<worksheet><sheetData><row r="2">{words("B2", "x")}{words("C2", "y")}</row>'
            f'<row r="3"><c r="B3"><v>1.234</v></c>{words("C3", "0,5")}</row>'
            "</sheetData></worksheet>",
        )
    sheet = read_sheet(path)
    assert (sheet.numbers("x"), sheet.numbers("y"), sheet.rows) == ([1.234], [0.5], (3,))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(SimulatorError, match="damaged"):
        read_sheet(path)
