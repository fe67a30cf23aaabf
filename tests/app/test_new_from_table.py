from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from simulator.app.examples.new_dialog import new_from_table
from simulator.simulation.script import script
from tests.app.user import same_weights
from tests.datasets.samples import plant_rows, written

LEFT = Qt.MouseButton.LeftButton


def answered(path, act):
    """What `new_from_table` gives when its dialog is treated so."""

    def answer():
        dialog = QApplication.activeModalWidget()
        try:
            act(dialog)
        finally:
            if dialog.isVisible():
                dialog.reject()

    QTimer.singleShot(0, answer)
    return new_from_table(None, path)


def tick(box):
    QTest.mouseClick(box, LEFT, pos=QPoint(6, box.height() // 2))


def test_the_choices_decide_the_network(qtbot, tmp_path):
    def act(dialog):
        assert dialog.columns.item(0, 4).text() == "Names the examples, as it looks like an ID"
        tick(dialog.targets["species"])
        assert not dialog.ok.isEnabled()
        tick(dialog.targets["height"])
        QTest.keyClicks(dialog.contents["soil"], "ig")
        dialog.hidden.selectAll()
        QTest.keyClicks(dialog.hidden, "5")
        assert dialog.verdict.text().startswith("Network 4-5-1")
        QTest.mouseClick(dialog.ok, LEFT)

    sim = answered(written(tmp_path, plant_rows()), act)
    assert sim.network.group("output").unit_names == ("height",)
    assert sim.network.group("hidden").size == 5
    exec(script(sim.journal), replayed := {})
    assert same_weights(replayed["sim"].snapshot(), sim.snapshot())


def test_an_ambiguous_number_is_asked_about(qtbot, tmp_path):
    def act(dialog):
        assert "row 2, column 'x': '1,250' could be" in dialog.verdict.text()
        QTest.keyClicks(dialog.decimal, "C")
        QTest.mouseClick(dialog.ok, LEFT)

    (path := tmp_path / "t.csv").write_text("x;y\n1,250;a\n1,750;b\n")
    assert answered(path, act).encoding.columns[0].mean == 1.5


def test_a_bad_file_gets_a_message_and_no_network(qtbot, tmp_path):
    said = []
    (path := tmp_path / "empty.csv").write_text("\n")
    assert answered(path, lambda box: said.append(box.text())) is None
    assert "empty.csv: It is empty." in said[0]
