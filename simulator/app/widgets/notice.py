"""Why the example cannot run, with the ways to mend it."""

from simulator.app.document.building import misfits
from simulator.app.document.document import Document
from simulator.app.widgets.controls import button, holder, label, row
from simulator.app.widgets.view import Actions, View


class Notice(View):
    """It takes no room while all is well."""

    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document)
        self.message = label(wrap=True)
        names = ("add_examples", "import_examples", "resize_to_fit", "choose_set")
        self.remedies = {name: button(actions[name], "link") for name in names}
        line = row(self.message, *self.remedies.values(), spacing=4, margins=(10, 4, 6, 4))
        line.setStretchFactor(self.message, 1)
        self._bar = holder(line, "notice")
        self.setLayout(row(self._bar))

    def refresh(self) -> None:
        frame, sets = self.document.frame, len(self.document.frame.snapshot.sets)
        self._bar.setVisible(bool(frame.obstacle))
        self.message.setText(frame.obstacle)
        offered = (not sets, not sets, bool(misfits(self.document)), sets > 1)
        for remedy, shown in zip(self.remedies.values(), offered, strict=True):
            remedy.setVisible(shown)
