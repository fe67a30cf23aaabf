"""The manual opens from the Help menu, the panels and the parameters, and can be searched."""

import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from simulator.app.document.parts import UnitPart
from simulator.app.look import theme
from simulator.app.manual import pages
from simulator.app.manual.links import ManualLink
from simulator.app.manual.search import search
from simulator.app.manual.window import manual_window
from simulator.app.shell.project_view import TABS
from simulator.formats.bundled import MANUAL
from simulator.model.parameters import DECLARED, PARAMETERS, Level
from tests.app.user import links


@pytest.fixture
def manual(user):
    """The manual's window, which nothing has opened yet."""
    yield manual_window()
    manual_window().deleteLater()
    manual_window.cache_clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def top_line(manual):
    """Return the paragraph at the top of the view."""
    assert manual.isVisible()
    return manual.browser.cursorForPosition(QPoint(40, 12)).block().text()


def visible_text(manual):
    browser = manual.browser
    corners = browser.viewport().rect().topLeft(), browser.viewport().rect().bottomRight()
    first, last = (browser.cursorForPosition(corner).position() for corner in corners)
    return browser.toPlainText()[first:last]


def highlighted(manual):
    return {each.cursor.selectedText().lower() for each in manual.browser.extraSelections()}


def click_link(user, manual, text):
    cursor = manual.browser.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    manual.browser.setTextCursor(cursor)  # which scrolls to it
    user.click(manual.browser.viewport(), manual.browser.cursorRect(cursor).center())


def click_entry(user, manual, text):
    (item,) = manual.entries.findItems(text, Qt.MatchFlag.MatchExactly)
    manual.entries.scrollToItem(item)
    user.click(manual.entries.viewport(), manual.entries.visualItemRect(item).center())


def search_for(user, manual, text):
    user.wait_for(manual.isActiveWindow)
    QTest.keySequence(manual.windowHandle(), QKeySequence("Ctrl+F"))
    QTest.keyClicks(QApplication.focusWidget(), text)


def test_the_help_menu_and_the_gallery_open_it(user, manual):
    assert not manual.isVisible()
    bar = user.window.menuBar()
    help_menu = bar.actions()[-1]
    user.click(bar, bar.actionGeometry(help_menu).center())
    menu = help_menu.menu()
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    assert manual.isVisible() and manual.entries.currentItem().text() == "Contents"
    manual.close()
    user.click(user.window.gallery.tutorial)
    assert manual.isVisible() and manual.browser.toPlainText().startswith("Tutorial")


def test_coming_back_to_the_tutorial_keeps_the_place(user, manual):
    manual.open("tutorial.md", "5. Lesion it")
    user.act("help_tutorial")
    assert top_line(manual) == "5. Lesion it"


def test_links_and_contents_lead_on_and_back_returns(user, manual):
    user.act("help_manual")
    click_entry(user, manual, "Glossary")
    assert manual.windowTitle() == "Glossary – Manual"
    click_link(user, manual, "picture of weights")
    assert (top_line(manual), manual.entries.currentItem().text()) == ("Weights", "The window")
    user.click(manual.back)
    assert "picture of weights" in visible_text(manual)
    user.click(manual.forward)
    assert top_line(manual) == "Weights"


def test_a_link_out_of_the_manual_goes_to_the_system(user, manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    manual.open("python.md")
    click_link(user, manual, "The reading study")
    assert opened == [QUrl.fromLocalFile(MANUAL.parent / "examples" / "reading.ipynb")]
    assert manual.windowTitle() == "Python – Manual"


def test_a_search_lists_sections_and_marks_the_words(user, manual):
    user.act("help_manual")
    search_for(user, manual, "Epoch")
    QTest.keyClick(manual.field, Qt.Key.Key_Return)
    assert (top_line(manual), highlighted(manual)) == ("Epoch", {"epoch"})
    first = manual.browser.source()
    QTest.keyClick(manual.field, Qt.Key.Key_Down)
    assert manual.browser.source() != first

    search_for(user, manual, "99th percentile")
    click_entry(user, manual, "Weights – The window")
    assert "99th percentile" in visible_text(manual)

    search_for(user, manual, "<b>no such (words")
    QTest.keyClick(manual.field, Qt.Key.Key_Return)
    assert [manual.entries.count(), manual.entries.item(0).text()] == [1, "SECTIONS FOUND: 0"]
    manual.field.clear()
    assert manual.entries.currentItem().text() == "The window"


def test_a_search_matches_the_starts_of_words():
    assert search("hint diagr")[0].heading == "Hinton diagram"
    assert search("inton") == []


def test_a_search_finds_a_parameter_by_any_of_its_names():
    for parameter in DECLARED:
        for name in filter(None, (parameter.label, parameter.name, parameter.lens_name)):
            assert "reference.md" in {section.page for section in search(name)}, name


def test_each_tab_and_panel_leads_to_its_section(user, manual):
    user.open("xor")
    for name in TABS:
        user.tab(name)
        user.click(user.views.help_button)
        assert top_line(manual) == name
    user.act("tab_beside")
    for name, dock in (user.views.docks | user.views.detached).items():
        dock.show()
        dock.raise_()
        user.settle()
        user.click(dock.help_button)
        assert top_line(manual) == name


def test_each_parameter_leads_to_its_section(user, manual):
    user.open("xor")
    user.click(user.views.parameters.show_all)
    for parameter in DECLARED:
        if Level.NETWORK in parameter.levels:
            user.click(user.parameter(parameter.name).link)
        else:  # It is listed only for a selection.
            manual.open("reference.md", parameter.label)
        assert top_line(manual) == parameter.label
        assert re.search(r"Name: (\w+)", visible_text(manual))[1] == parameter.name


def test_the_inspectors_labels_lead_to_their_sections(user, manual):
    user.open("xor")
    sections = {}
    for part in None, UnitPart("hidden"), links("input", "hidden"):
        if part:
            user.come_back()
            user.point_at(part)
        for link in user.views.inspector.findChildren(ManualLink):
            if link.isVisible():
                user.click(link)
                sections[link.text()] = top_line(manual)
    assert sections == {
        **dict.fromkeys(["Name", "units", "Labels"], "Change its structure"),
        "Kind": "Kinds of network",
        "Role": "Groups and stages",
        "Output": "Output stages",
        "columns": PARAMETERS["num_columns"].label,
        "Weight": "Units and links",
        "Starts at": PARAMETERS["start_weight"].label,
        "tie": "Tie class",
        "Pattern": "Connection patterns",
        "Rule": "Learning rule",
    }


def test_every_link_has_an_anchor_in_the_window():
    for name in (file.name for file in MANUAL.glob("*.md")):
        for _, address in pages.read_page(name).links:
            page, _, anchor = address.partition("#")
            assert not anchor or f'id="{anchor}"' in pages.read_page(page or name).html, address


@pytest.mark.parametrize("width", [1080, 900])
def test_every_page_fits_the_window_with_its_pictures(user, manual, width):
    for file in MANUAL.glob("*.md"):
        manual.open(file.name)
        manual.resize(width, 600)
        user.settle()
        document = manual.browser.document()
        text_width = document.size().width() - document.documentMargin()
        assert text_width <= manual.browser.viewport().width(), file.name
        for name in re.findall(r'<img src="(.*?)"', pages.read_page(file.name).html):
            assert document.resource(document.ResourceType.ImageResource, name).width() > 300


def test_it_follows_the_theme_and_keeps_its_place(user, manual):
    manual.open("window.md", "Plot")
    user.act("dark_theme")
    html = manual.browser.toHtml().upper()
    assert theme.DARK.accent in html and theme.LIGHT.accent not in html
    assert top_line(manual) == "Plot"


def test_starting_the_window_does_not_load_it():
    code = "import sys, simulator.app.shell.window; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in modules if ".manual." in name] == ["simulator.app.manual.links"]
