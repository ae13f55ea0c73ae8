"""The diagnostics that are collected while a ship list is read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from game import limits
from game.text import format_list


@dataclass
class ReadReport:
    """Accumulates warnings, and the columns, rows and sheets that were not read."""

    warnings: list[str] = field(default_factory=list)
    unused_columns: list[str] = field(default_factory=list)
    unused_rows: list[str] = field(default_factory=list)
    unused_sheets: list[str] = field(default_factory=list)

    def add_warning_for_names(self, names: Iterable[str], template: str) -> None:
        """Add `template` with every one of `names` in place of `{}`, unless `names` is empty."""
        if unique_names := dict.fromkeys(names):
            self.warnings.append(template.replace("{}", format_list(unique_names, limits.MAX_SHIPS), 1))
