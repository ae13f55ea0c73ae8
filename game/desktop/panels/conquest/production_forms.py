"""The referee's forms for a colony's IP, yards and unfinished hulls."""

from game.desktop.game_screen.panels import PanelHost
from game.desktop.panels.form import Form
from game.desktop.widgets.column import Column
from game.rulesets.conquest import production_edits
from game.rulesets.conquest.edits import MAX_COLONY_VALUE, Edit
from game.rulesets.conquest.empire import Colony
from game.rulesets.conquest.view import View


class PointsForm(Form[View]):
    """Sets the IP that `colony` has to spend in this production turn."""

    initial_focus = "IP"

    def __init__(self, host: PanelHost, view: View, colony: Colony) -> None:
        title = f"IP of {view.get_site_name(colony.site)}"
        super().__init__(host, view, title, site=colony.site, points=colony.output)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "IP", "points", 0, MAX_COLONY_VALUE, 5)
        column.add_note("For this production turn only. Orders that it can no longer pay for are cancelled.")

    def build_edit(self) -> Edit:
        return production_edits.SetPoints(**self.values)


class TransferPointsForm(Form[View]):
    """Transfers IP from `colony` to another colony of any empire."""

    initial_focus = "IP"
    submit_label = "Transfer"

    def __init__(self, host: PanelHost, view: View, colony: Colony) -> None:
        self._colony = colony
        other_seats = (
            empire.seat for empire in view.empires if any(held is not colony for held in empire.colonies)
        )
        title = f"IP from {view.get_site_name(colony.site)}"
        seat = next(other_seats, min(view.active_entries))
        super().__init__(host, view, title, points=0, seat=seat, site=colony.site)

    def _update_target_choices(self) -> dict[int, str]:
        """Return the selected empire's colony names by site, and ensure that the target is one of them."""
        site_names = {
            colony.site: self.view.get_site_name(colony.site)
            for colony in self.view.empires[self.values["seat"]].colonies
            if colony is not self._colony
        }
        if self.values["site"] not in site_names:
            self.values["site"] = next(iter(site_names), self._colony.site)
        return site_names

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "IP", "points", 0, self._colony.output, 5)
        self.paint_choice_field(column, "To", "seat", self.build_seat_choices())
        self.paint_choice_field(column, "Colony", "site", self._update_target_choices())

    def build_edit(self) -> Edit:
        return production_edits.TransferPoints(self._colony.site, self.values["site"], self.values["points"])


class YardForm(Form[View]):
    """Resizes or removes the yard at `yard_index` of `colony`. The index after the last adds a yard."""

    def __init__(self, host: PanelHost, view: View, colony: Colony, yard_index: int) -> None:
        self._capacity_labels = {
            unit.price: f"{kind.capitalize()}, {unit.price}"
            for kind, unit in view.parts.construction.ship_classes.items()
        }
        self._is_new = yard_index == len(colony.yards)
        capacity = min(self._capacity_labels) if self._is_new else colony.yards[yard_index].capacity
        title = f"Yard {yard_index + 1} of {view.get_site_name(colony.site)}"
        super().__init__(host, view, title, site=colony.site, yard_index=yard_index, capacity=capacity)

    def paint_body(self, column: Column) -> None:
        self.paint_choice_field(column, "Capacity", "capacity", self._capacity_labels)
        if not self._is_new:
            remove_edit = production_edits.SetYard(self.values["site"], self.values["yard_index"], None)
            column.add_buttons([self.build_submit_button("Remove it, with its hulls", remove_edit)])

    def build_edit(self) -> Edit:
        return production_edits.SetYard(**self.values)


class AddBuildForm(Form[View]):
    """Starts a free hull in the yard at `yard_index` of `colony`."""

    submit_label = "Lay down"

    def __init__(self, host: PanelHost, view: View, colony: Colony, yard_index: int) -> None:
        self._site_and_yard = colony.site, yard_index
        self._prices = {
            kind: unit.price
            for kind, unit in view.parts.construction.ship_classes.items()
            if unit.price <= colony.yards[yard_index].capacity
        }
        title = f"A build at {view.get_site_name(colony.site)}"
        # `values` holds the remaining points of every class, so that the field follows the selected one.
        super().__init__(host, view, title, kind=list(self._prices)[-1], **self._prices)

    def paint_body(self, column: Column) -> None:
        self.paint_choice_field(column, "Class", "kind", {kind: kind.capitalize() for kind in self._prices})
        kind = self.values["kind"]
        self.paint_number_field(column, "Points to go", kind, 1, self._prices[kind])
        column.add_note("It is free. For a larger class, change the yard first.")

    def build_edit(self) -> Edit:
        kind = self.values["kind"]
        return production_edits.AddBuild(*self._site_and_yard, kind, self.values[kind])


class ChangeBuildForm(Form[View]):
    """Changes the remaining points of one hull of `colony`, or removes it without a refund."""

    initial_focus = "Points to go"

    def __init__(self, host: PanelHost, view: View, colony: Colony, yard_index: int, hull_index: int) -> None:
        hull = colony.yards[yard_index].hulls[hull_index]
        self._hull_address = colony.site, yard_index, hull_index
        self._price = view.parts.units[hull.kind].price
        title = f"{hull.kind.capitalize()}, building at {view.get_site_name(colony.site)}"
        super().__init__(host, view, title, remaining_points=hull.remaining_points)

    def paint_body(self, column: Column) -> None:
        self.paint_number_field(column, "Points to go", "remaining_points", 1, self._price)
        remove_edit = production_edits.ChangeBuild(*self._hull_address, None)
        column.add_buttons([self.build_submit_button("Strike it off, with no refund", remove_edit)])

    def build_edit(self) -> Edit:
        return production_edits.ChangeBuild(*self._hull_address, self.values["remaining_points"])
