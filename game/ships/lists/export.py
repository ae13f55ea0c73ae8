"""Exports a roster as CSV that `read_ship_list` reads back unchanged."""

import csv
import io

from game.ships.lists.cells import escape_text
from game.ships.lists.columns import HEADERS
from game.ships.roster import Roster, RosterEntry, merge_entries


def _build_row(entry: RosterEntry) -> dict[str, object]:
    """Return the cells of `entry`, keyed as in `HEADERS`. Each `field` is also an attribute of `Design`."""
    design = entry.design
    consumable_lines = (
        f"{consumable.count} {consumable.kind} at {consumable.unit_cost}" for consumable in design.consumables
    )
    return {
        "name": escape_text(design.name),
        "role": escape_text(design.role),
        "quantity": entry.quantity,
        **{field: getattr(design, field) for field in ("mass", "cost", "hull", "cargo")},
        **{field: "yes" if getattr(design, field) else "no" for field in ("ftl", "armed", "ecm", "base")},
        "priced consumables": "\n".join(consumable_lines),
        "weasel": "no" if design.weasel is None else design.weasel.label.lower(),
        **{
            field: getattr(design, field)
            for field in ("sensors", "armour", "troops", "hospitals", "hull_price", "weapon", "style")
        },
    }


def serialize_roster_csv(roster: Roster) -> bytes:
    """Return `roster`, which must not be empty, as UTF-8 CSV with a header row."""
    rows = [_build_row(entry) for entry in merge_entries(roster)]
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(HEADERS[column][0] for column in rows[0])
    writer.writerows(row.values() for row in rows)
    # Excel needs the byte order mark to detect UTF-8.
    return buffer.getvalue().encode("utf-8-sig")
