"""The Inspector's forms for editing the whole network, a group, and some links."""

import math
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFormLayout, QLayout, QMenu, QWidget

from simulator.app.document import building, commands
from simulator.app.document.document import Document
from simulator.app.document.parts import LinkPart, UnitPart, address_in
from simulator.app.manual.links import ManualLink, parameter_link
from simulator.app.parameters.editors import (
    WEIGHT,
    CheckField,
    ChoiceField,
    NumberField,
    TextField,
    parameter_tooltip,
)
from simulator.app.widgets.controls import STRETCH, DropDown, escape_mnemonics, label, row, tooltip
from simulator.app.widgets.menu_button import MenuButton, add_checkable
from simulator.app.widgets.view import DocumentView
from simulator.engine.learning_rules import LEARNING_RULES
from simulator.engine.stages import STAGES
from simulator.engine.stages.stage import Pipeline
from simulator.model.arrays import Floats
from simulator.model.network import Group, Kind, Trait
from simulator.model.parameters import PARAMETERS, Parameter, Value, value_text
from simulator.model.patterns import PATTERNS, diagonal
from simulator.simulation.calls import Call
from simulator.simulation.commands import event_times
from simulator.simulation.edits.retyping import all_types
from simulator.simulation.simulation import Simulation

SIZE = Parameter("size", "", "Number of units", 1, "How many units it has.", int, least=1)
SHARE = Parameter("share", "", "Share of the links", 50, "In per cent.", least=0.01, most=100)
KINDS = {
    Kind.STANDARD: "standard",
    Kind.SRBPTT: "back through time",
    Kind.CONTINUOUS: "continuous",
    Kind.BOLTZMANN: "Boltzmann",
}
OPTIONS = {
    Trait.BIASED: "Each unit has a bias.",
    Trait.RESET_ON_EXAMPLE: "Its units go back to rest as each example begins.",
    Trait.ADAPTIVE_GAIN: "Each unit learns a gain of its own.",
    Trait.EXT_INPUT_NOISE: "Noise is added to its external inputs.",
    Trait.TARGET_NOISE: "In training, noise is added to its targets.",
}
PIPELINES = {
    Pipeline.INPUT: "Input",
    Pipeline.OUTPUT: "Output",
    Pipeline.COST: "Error and costs",
    Pipeline.CRITERION: "Criterion",
}
SPARSE = "sparse"
NUMBER_WIDTH = 52


class InspectorForm(DocumentView):
    """Labelled rows of controls, above a line that explains any value that was refused."""

    def lay_out(self, *rows: tuple[QWidget | None, QWidget | QLayout]) -> None:
        """Lay out the form, given a label and a control or layout for each row."""
        self.form = form = QFormLayout(horizontalSpacing=8, verticalSpacing=4)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for heading, item in rows:
            form.addRow(heading or label(), item)
        self.error = label(role="failed", wrap=True)
        form.addRow(self.error)
        self._show_error("")
        self.setLayout(form)
        for link in self.findChildren(ManualLink):
            link.setMinimumWidth(0)  # so that it takes the room that its text needs
        for field in self.findChildren(NumberField):
            field.error_changed.connect(self._show_error)

    def switch(self, name: str) -> CheckField:
        """Make a check box for a parameter of the selected group or projection."""

        switch = CheckField(PARAMETERS[name], partial(self.set_for_whole, name))
        switch.setText(PARAMETERS[name].label)
        switch.setToolTip(parameter_tooltip(PARAMETERS[name]))
        return switch

    def set_for_whole(self, name: str, value: Value | None) -> None:
        """Set a parameter of the group or projection that the selection is in."""
        part = self.document.selection.parts[0]
        whole = UnitPart(part.group) if isinstance(part, UnitPart) else LinkPart(part.key)
        where = address_in(self.document.network, whole)
        self.document.perform(Call(Simulation.set, where, **{name: value}))

    def _show_error(self, error: str) -> None:
        self.error.setText(error)
        self.form.setRowVisible(self.error, bool(error))


class NetworkForm(InspectorForm):
    """Chooses the kind of network, while nothing is selected."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.kind = DropDown("Kind of network")
        self.kind.activated.connect(self._set_kind)
        self.lay_out(
            (ManualLink("Kind", "concepts.md", "Kinds of network"), row(self.kind, STRETCH))
        )

    def refresh(self) -> None:
        """Show the network's kind."""
        self.kind.set_choices(list(KINDS.values()), KINDS[self.document.network.kind])

    def _set_kind(self, choice: int) -> None:
        if (kind := list(KINDS)[choice]) is not self.document.network.kind:
            times = event_times.for_kind(
                self.document.network, self.document.frame.snapshot.sets, kind
            )
            self.document.perform(
                Call(Simulation.set_kind, kind), *times, label=f"Make it {KINDS[kind]}"
            )


class GroupForm(InspectorForm):
    """Edits the selected group: its name, size, role, types, labels and connections."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = TextField("Name of the group", self._rename)
        self.units = NumberField(SIZE, self._resize)
        self.role, self.activation = DropDown("Role"), DropDown("Activation")
        self.role.textActivated.connect(self._set_role)
        self.activation.activated.connect(self._set_activation)
        self.unit_names = TextField("Names of the units", self._name_units, "A, B, C…")
        self.columns = NumberField(PARAMETERS["num_columns"], self._set_columns)
        self.columns.setPlaceholderText("auto")
        for field in (self.units, self.columns):
            field.setFixedWidth(NUMBER_WIDTH)
        self.error_on = self.switch("error_on")
        self.connect_to = MenuButton("Connect to", self._list_receivers, role="outlined")
        self.types = MenuButton("More types", self._list_types, role="outlined")
        for chooser in (self.role, self.activation):
            chooser.setMaximumWidth(self.maximumWidth())
        editing = partial(ManualLink, page="building.md", heading="Change its structure")
        columns = parameter_link(PARAMETERS["num_columns"], "columns")
        self.lay_out(
            (editing("Name"), row(self.name, editing("units"), self.units)),
            (ManualLink("Role", "concepts.md", "Groups and stages"), self.role),
            (ManualLink("Output", "reference.md", "Output stages"), self.activation),
            (editing("Labels"), row(self.unit_names, columns, self.columns)),
            (None, row(self.connect_to, self.types, STRETCH, spacing=4)),
            (None, self.error_on),
        )

    @property
    def group(self) -> Group | None:
        """The selected group, if one whole group other than the bias is all that is selected."""
        match self.document.selection.parts:
            case [UnitPart(name, None)] if not self.document.network.group(name).is_bias:
                return self.document.network.group(name)
        return None

    def refresh(self) -> None:
        """Show the selected group's present values."""
        if (group := self.group) is None:
            return
        self.name.show_value(group.name)
        self.units.show_value(group.size)
        self.unit_names.show_value(", ".join(group.unit_names))
        self.columns.show_value(group.settings.get("num_columns") or None)
        self.role.set_choices(list(building.ROLES), building.role_of(group))
        choices = building.activations_for(group)
        chosen = next((stage for stage in group.stages if stage in choices), "")
        self.activation.set_choices(list(map(value_text, choices)), value_text(chosen))
        self.activation.setToolTip(tooltip(STAGES[chosen].help) if chosen else "")
        self.error_on.show_value(self.document.network.setting("error_on", group))
        self.form.setRowVisible(self.error_on, bool(group.cost_stages))

    def _rename(self, name: str) -> None:
        if group := self.group:
            building.rename(self.document, group.name, name)

    def _resize(self, size: Value | None) -> None:
        if (group := self.group) and size:
            label = f"Resize {group.name} to {size}"
            self.document.perform(Call(Simulation.resize_group, group.name, int(size)), label=label)

    def _set_role(self, role: str) -> None:
        if (group := self.group) and role != building.role_of(group):
            building.set_role(self.document, group, role)

    def _set_activation(self, choice: int) -> None:
        if (group := self.group) and (
            stage := building.activations_for(group)[choice]
        ) not in group.stages:
            building.set_activation(self.document, group, stage)

    def _name_units(self, text: str) -> None:
        if group := self.group:
            names = [name.strip() for name in text.split("," if "," in text else None)]
            self.document.perform(Call(Simulation.name_units, group.name, names))

    def _set_columns(self, columns: Value | None) -> None:
        if group := self.group:
            self.document.perform(Call(Simulation.set, group.name, num_columns=columns))

    def _list_receivers(self, menu: QMenu) -> None:
        if (group := self.group) is None:
            return
        network = self.document.network
        reached = {projection.receiver for projection in network.outgoing(group)}
        for other in network.groups:
            if not (other.is_bias or other.name in reached):
                connect = partial(building.connect, self.document, group.name, other.name)
                menu.addAction(
                    "itself" if other is group else escape_mnemonics(other.name), connect
                )
        menu.addSeparator()
        menu.addAction(
            "a new Elman context", partial(building.add_context, self.document, group.name)
        )

    def _list_types(self, menu: QMenu) -> None:
        if (group := self.group) is None:
            return
        has = all_types(group)

        def offer(within: QMenu, name: str, tip: str) -> None:
            toggle = partial(building.toggle_type, self.document, group, name)
            add_checkable(within, value_text(name), name in has, toggle, tip)

        for pipeline, title in PIPELINES.items():
            submenu = menu.addMenu(title)
            submenu.setToolTipsVisible(True)
            for stage in STAGES.values():
                if stage.pipeline is pipeline:
                    offer(submenu, stage.name, stage.help)
        for trait, tip in OPTIONS.items():
            offer(menu, str(trait), tip)


class LinkForm(InspectorForm):
    """Edits the selected links' weight, start and tie, and a projection's pattern and rule."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.pattern = DropDown("Pattern of links")
        self.pattern.activated.connect(lambda choice: self._set_pattern(choice, None))
        self.share = NumberField(SHARE, lambda share: self._set_pattern(None, share))
        self.weight = NumberField(WEIGHT, partial(commands.set_weight, document))
        self.weight.setPlaceholderText("set them all")
        self.share.setFixedWidth(NUMBER_WIDTH)
        self.weight.setFixedWidth(2 * NUMBER_WIDTH)
        self.start_weight = self._link_field("start_weight", "random", 2 * NUMBER_WIDTH)
        self.tie_class = self._link_field("tie_class", "none", NUMBER_WIDTH)
        self.rule = ChoiceField(
            PARAMETERS["learning_rule"], partial(self.set_for_whole, "learning_rule")
        )
        self.pass_gradient = self.switch("pass_gradient")
        self._last_pattern = "random"  # a projection does not remember how its links were chosen
        start = parameter_link(PARAMETERS["start_weight"], "Starts at")
        tie = parameter_link(PARAMETERS["tie_class"], "tie")
        pattern = ManualLink("Pattern", "reference.md", "Connection patterns")
        self.lay_out(
            (ManualLink("Weight", "concepts.md", "Units and links"), row(self.weight, STRETCH)),
            (start, row(self.start_weight, tie, self.tie_class, STRETCH)),
            (pattern, row(self.pattern, self.share, label("%", "muted"), STRETCH, spacing=4)),
            (parameter_link(PARAMETERS["learning_rule"], "Rule"), row(self.rule, STRETCH)),
            (None, self.pass_gradient),
        )

    @property
    def part(self) -> LinkPart | None:
        """The selected projection or links, or None unless they are the whole selection."""
        match self.document.selection.parts:
            case [LinkPart() as part]:
                return part
        return None

    def refresh(self) -> None:
        """Show the selected links' weight, if they share one, and their projection's pattern."""
        if (part := self.part) is None:
            return
        network, weights = self.document.network, self.document.frame.snapshot.weights(part.key)
        is_whole = part == LinkPart(part.key)
        for line, shown in enumerate((True, True, is_whole, is_whole, is_whole)):
            self.form.setRowVisible(line, shown)
        self.weight.show_value(self._shared_value(part, weights))
        for name, field in ("start_weight", self.start_weight), ("tie_class", self.tie_class):
            values = network.optional_link_setting(name, part.projection(network))
            field.show_value(None if values is None else self._shared_value(part, values))
        projection, pattern = part.projection(network), SPARSE
        links, shape = network.count_links(projection), network.shape(projection)
        if links == math.prod(shape):
            pattern = "full"
        elif links == min(shape) and np.array_equal(
            network.storage(projection).positions_of(network.present(projection)), diagonal(shape)
        ):
            pattern = value_text("one_to_one")
        elif links == math.prod(shape) - min(shape) and np.array_equal(
            network.storage(projection).positions_of(~network.present(projection)), diagonal(shape)
        ):
            pattern = "others"
        self.pattern.set_choices(
            [*map(value_text, PATTERNS), *([SPARSE] if pattern == SPARSE else [])], pattern
        )
        self.share.show_value(round(100 * links / math.prod(shape), 1))
        rule = network.setting("learning_rule", part.projection(network))
        self.rule.show_value(rule)
        local = LEARNING_RULES.get(rule)
        self.rule.setToolTip(tooltip(local.help if local else PARAMETERS["learning_rule"].help))
        self.pass_gradient.show_value(network.setting("pass_gradient", part.projection(network)))

    def _link_field(self, name: str, placeholder: str, width: int) -> NumberField:
        """Make a field for a parameter that each of the selected links may have a value of."""

        def commit(value: Value | None) -> None:
            commands.on_selection(self.document, Simulation.set, **{name: value})

        field = NumberField(PARAMETERS[name], commit)
        field.setToolTip(parameter_tooltip(PARAMETERS[name]))
        field.setPlaceholderText(placeholder)
        field.setFixedWidth(width)
        return field

    def _shared_value(self, part: LinkPart, values: Floats) -> float | None:
        """Return the value that all the selected links have, or None if they differ."""
        chosen = part.picked(self.document.network, values)
        return chosen.item(0) if chosen.size and chosen.min() == chosen.max() else None

    def _set_pattern(self, choice: int | None, share: Value | None) -> None:
        """Change the pattern. A sparse one keeps the share of links or, if that is all, half."""
        if (part := self.part) is None or choice == len(PATTERNS):
            return
        pattern = self._last_pattern if choice is None else list(PATTERNS)[choice]
        strength = float(share or self.share.value or 0) / 100
        if pattern not in ("full", "others", "one_to_one", "sliding", "unlesioned"):
            self._last_pattern = pattern
            strength = 0.5 if share is None and strength == 1 else strength
        call = Call(Simulation.set_pattern, str(part.key), pattern, strength)
        self.document.perform(call, label=f"Make {LinkPart(part.key).title} {value_text(pattern)}")
