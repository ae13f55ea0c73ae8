"""Plain data that a ruleset builds for the projector's scoreboard and for printouts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from game.engine.events import Tone
from game.engine.layers import DynamicMapLayer, StaticMapLayer
from game.engine.options import describe_option, format_option, get_option_fields
from game.maps.hexes import Grid, HexIndex


class Score(Struct, frozen=True):
    """One seat's scoreboard entry."""

    seat: int
    value_text: str
    # Progress toward victory, where 1 is the goal.
    victory_fraction: float


class PendingItem(Struct, frozen=True):
    """A scoreboard item that play is waiting on, with a status label for each seat involved."""

    title: str
    status: str
    tone: Tone
    seat_labels: tuple[tuple[int, str], ...]
    hex_index: HexIndex | None = None


class Scoreboard(Struct, frozen=True):
    """The public standings: the victory condition, the scores and the pending items."""

    goal: str
    scores: tuple[Score, ...]
    pending_items: tuple[PendingItem, ...] = ()


class CheckboxRow(Struct, frozen=True):
    """A table cell of `box_count` boxes, of which the first `crossed_count` are crossed out."""

    box_count: int
    crossed_count: int = 0


class Subheading(Struct, frozen=True):
    """A table cell that spans its whole row."""

    title: str
    detail: str = ""


# An empty string is printed as a blank cell to fill in by hand.
type TableCell = str | int | CheckboxRow | Subheading


class Table(Struct, frozen=True):
    """A printed table. It is omitted if `rows` is empty."""

    title: str
    columns: tuple[str, ...]
    rows: list[tuple[TableCell, ...]]
    note: str = ""


class Notes(Struct, frozen=True):
    """A titled list of paragraphs."""

    title: str
    lines: list[str]


class MapFigure(Struct, frozen=True):
    """A printed map. `names` is indexed by seat, and `legend` explains the symbols."""

    grid: Grid
    static_layer: StaticMapLayer
    dynamic_layer: DynamicMapLayer
    names: list[str]
    legend: str


class Bar(Struct, frozen=True):
    """One bar of a `BarChart`. `text` is the formatted `value`."""

    label: str
    value: float
    text: str
    # The 95% interval of `value`.
    confidence_interval: tuple[float, float] | None = None
    seat: int | None = None


class BarChart(Struct, frozen=True):
    """A horizontal bar chart."""

    title: str
    note: str
    bars: list[Bar]
    # If nonzero, a reference line is drawn at this value.
    reference_value: float = 0

    @property
    def max_value(self) -> float:
        """The upper limit of the value axis, which is never 0."""
        upper_bounds = (
            bar.confidence_interval[1] if bar.confidence_interval else bar.value for bar in self.bars
        )
        return max([self.reference_value, *upper_bounds]) or 1


class LineChart(Struct, frozen=True):
    """One series per seat, indexed by turn from 0, on an axis from 0 to `max_value`."""

    title: str
    names: list[str]
    series: list[list[int]]
    max_value: int


class Page(Struct, frozen=True):
    """A section of a printout that starts on a new sheet of paper."""

    title: str
    subtitle: str
    parts: Sequence[Table | Notes | MapFigure | BarChart | LineChart]
    # If true, the viewer's recent events are appended to the page.
    includes_news: bool = False


class Printout(NamedTuple):
    """A document that a viewer can print."""

    title: str
    # Called only when the printout is requested.
    build_pages: Callable[[], list[Page]]


def build_house_rules_page(title: str, options: Struct) -> Page:
    """Return a page that lists `options` and marks non-default values. `title` is its subtitle."""
    default_options = type(options)()
    rows: list[tuple[TableCell, ...]] = []
    for key, field in get_option_fields(type(options)).items():
        value_text = format_option(options, key)
        footnote_mark = " *" if value_text != format_option(default_options, key) else ""
        rows.append((field.title, value_text + footnote_mark, describe_option(options, key)))
    return Page("House rules", title, [Table("", ("Rule", "Setting", "Meaning"), rows, "* Not the default.")])
