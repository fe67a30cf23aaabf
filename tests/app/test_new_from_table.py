from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from simulator.app.examples.new_dialog import NewDialog
from simulator.simulation.script import script
from tests.app.user import LEFT, same_weights
from tests.datasets.samples import plant_rows, written


def reviewed(user):
    dialog = user.dialog(NewDialog)
    user.wait_for(lambda: not dialog.is_reviewing)
    return dialog


def tick(box):
    QTest.mouseClick(box, LEFT, pos=QPoint(6, box.height() // 2))


def create(user, dialog):
    QTest.mouseClick(dialog.ok, LEFT)
    user.wait_for(lambda: user.window.has_project)
    user.settle()


def test_the_choices_decide_the_network(user, tmp_path):
    user.act("new_from_table")
    user.name_file(written(tmp_path, plant_rows()), come_back=False)
    dialog = reviewed(user)
    assert dialog.columns.item(0, 4).text() == "Names the examples, as it looks like an ID"
    tick(dialog.targets["species"])
    assert not reviewed(user).ok.isEnabled()
    tick(dialog.targets["height"])
    QTest.keyClicks(dialog.contents["soil"], "ig")
    dialog.hidden.selectAll()
    QTest.keyClicks(dialog.hidden, "5")
    assert dialog.is_reviewing  # so Create must wait for the latest choices
    create(user, dialog)

    network = user.document.network
    assert [group.size for group in network.groups if not group.is_bias] == [4, 5, 1]
    assert network.group("output").unit_names == ("height",)
    exec(script(user.snapshot.journal), replayed := {})
    assert same_weights(replayed["sim"].snapshot(), user.snapshot)


def test_an_ambiguous_number_is_asked_about(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("x;y\n1,250;a\n1,750;b\n")
    user.window.files.open(path)
    dialog = reviewed(user)
    assert "row 2, column 'x': '1,250' could be" in dialog.verdict.text()
    QTest.keyClicks(dialog.decimal, "C")
    create(user, dialog)
    assert user.snapshot.encoding.columns[0].mean == 1.5


def test_a_wide_table_gets_its_controls_as_they_come_into_sight(user, tmp_path):
    rows = ([f"c{k}" for k in range(300)], *([f"{n}.{k}" for k in range(300)] for n in range(9)))
    (path := tmp_path / "wide.csv").write_text("\n".join(map(",".join, rows)))
    user.window.files.open(path)
    columns = reviewed(user).columns
    assert columns.cellWidget(0, 2) and not columns.cellWidget(299, 2)
    columns.scrollToBottom()
    assert columns.cellWidget(299, 2).isAncestorOf(reviewed(user).targets["c299"])
    reviewed(user).reject()


def test_a_bad_file_gets_a_message_and_no_network(user, tmp_path):
    (path := tmp_path / "empty.csv").write_text("\n")
    user.window.files.open(path)
    user.wait_for(lambda: user.banner)
    assert "empty.csv: It is empty." in user.banner and not user.window.has_project
