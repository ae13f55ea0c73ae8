"""Renders a printout as self-contained HTML. It is built from a view, so it leaks no secrets."""

from collections.abc import Sequence
from functools import cache

lazy from jinja2 import Environment, StrictUndefined, Template

from game.engine.events import Event, Viewer
from game.engine.reports import Page
from game.errors import require
from game.match.match import Match
from game.reports.map_layout import MAP_WIDTH, build_map_layout
from game.resources import ASSETS_DIRECTORY
from game.text import format_list

_MAX_EVENT_COUNT = 300


@cache
def _load_template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {
        "build_map_layout": build_map_layout,
        "MAP_WIDTH": MAP_WIDTH,
        "kind": lambda value: type(value).__name__,
    }
    return environment.from_string((ASSETS_DIRECTORY / "printout.html").read_text(encoding="utf-8"))


def render_printout(match: Match, viewer: Viewer, kind: str) -> str:
    """Return the HTML of the printout `kind` for `viewer`. Raise UserError if it is unavailable."""
    printouts = match.rules.list_printouts(match.get_view(viewer))
    require(kind in printouts, f"This viewer has no '{kind}' to print now, only {format_list(printouts)}.")
    news = [
        event
        for event in match.file.read_events(viewer, _MAX_EVENT_COUNT, only_news=True)
        if event.turn >= match.status.turn - 1
    ]
    return render_pages(match.file.metadata.title, printouts[kind].build_pages(), news, match.names)


def render_pages(title: str, pages: list[Page], news: Sequence[Event] = (), names: Sequence[str] = ()) -> str:
    """Return `pages` as an HTML document. `news` is appended to each page that has `includes_news`."""
    return _load_template().render(campaign=title, pages=pages, news=news, names=names)
