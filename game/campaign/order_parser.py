"""Parsing the lines of a message into orders. A ruleset supplies its forms in an `OrderParser` subclass."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from msgspec import Struct

from game.campaign.messages import strip_decoration
from game.errors import UserError, require

# Fragments of the patterns in `OrderParser.forms`.
NUMBER_PATTERN = r"\d+(?:,\d{3})*"
COUNT_PATTERN = rf"(?:(?P<count_text>{NUMBER_PATTERN})\s*[x×]?\s+|an?\s+)?"
TO_PATTERN = r"(?:\s+to\s+|\s*(?:-+>|→)\s*)"
_MAX_COUNT = 999_999


class ParsedLine(NamedTuple):
    """One line of a message, and the orders parsed from it."""

    text: str
    # The effect of `orders`, or the error message if `is_invalid`.
    description: str
    orders: tuple[Any, ...] = ()
    is_invalid: bool = False
    # A risk of valid `orders`.
    warning: str = ""


class OrderPreview(NamedTuple):
    """The effect of one valid order, and its risks."""

    description: str
    warnings: Sequence[str] = ()


class PlanningView(Protocol):
    """One player's view, on a copy of which orders can be tried."""

    def copy_for_planning(self) -> Self: ...


def parse_count(text: str | None, plural_noun: str, max_count: int = _MAX_COUNT) -> int:
    """Return the number in `text`, or 1 if it is None. Raise UserError unless it is 1 to `max_count`."""
    count = int((text or "1").replace(",", "").lstrip("0")[:20] or "0")
    require(1 <= count <= max_count, f"A line orders 1 to {max_count:,} {plural_noun}.")
    return count


def split_list(text: str) -> list[str]:
    """Split `text` at 'and', ampersands, and commas that are not thousands separators."""
    return [part for part in re.split(r"(?i)\s*(?:(?<!\d),|,(?!\d{3})|&|\band\b)\s*", text) if part]


class OrderParser[View: PlanningView, Order](ABC):
    """Parses messages against one player's `view`, so that no error or suggestion can reveal a secret."""

    # Maps a regular expression to a function of a trial view and the named groups, which returns orders.
    forms: ClassVar[Mapping[str, Callable[..., Iterable[Any]]]]
    # The first words of the forms, which are suggested in place of a misspelled one.
    verbs: ClassVar[Sequence[str]]

    def __init__(self, view: View) -> None:
        self.view = view

    @abstractmethod
    def list_examples(self) -> Sequence[str]:
        """Return example lines for the dialog. The first is also the hint for an unrecognized line."""

    @abstractmethod
    def apply_order(self, trial_view: View, order: Order) -> OrderPreview:
        """Apply `order` to `trial_view`. If it is invalid, raise UserError and change nothing."""

    @abstractmethod
    def reconcile_order(self, trial_view: View, order: Order, earlier_orders: Sequence[Order]) -> Order:
        """Return `order` adjusted for the orders of earlier lines. Raise UserError if they conflict."""

    @abstractmethod
    def create_batch(self, orders: tuple[Order, ...]) -> Struct:
        """Return one command that gives all `orders`."""

    def parse_lines(self, lines: Iterable[str]) -> list[ParsedLine]:
        """Return the orders or the error of each of `lines`, validated after the valid lines before it."""
        trial_view = self.view.copy_for_planning()
        earlier_orders: list[Order] = []
        parsed_lines = []
        for text in lines:
            try:
                parsed_line, trial_view = self._parse_line(trial_view, text, earlier_orders)
            except UserError as error:
                parsed_line = ParsedLine(text, str(error), is_invalid=True)
            parsed_lines.append(parsed_line)
            earlier_orders += parsed_line.orders
        return parsed_lines

    def _parse_line(self, view: View, text: str, earlier_orders: Sequence[Order]) -> tuple[ParsedLine, View]:
        """Return the parsed `text`, and `view` or a copy of it with the orders applied."""
        order_text = strip_decoration(text)
        matched_orders = self._match_forms(view, order_text) if order_text else []
        orders = tuple(self.reconcile_order(view, order, earlier_orders) for order in matched_orders)
        if not orders:
            return ParsedLine(text, "Nothing to do." if text else ""), view
        # With several orders, a later one may fail after an earlier one has been applied.
        trial_view = view.copy_for_planning() if len(orders) > 1 else view
        previews = [self.apply_order(trial_view, order) for order in orders]
        description = " ".join(dict.fromkeys(preview.description for preview in previews))
        if len(orders) > 1:
            description += f" ({len(orders)} orders)"
        warnings = dict.fromkeys(warning for preview in previews for warning in preview.warnings)
        return ParsedLine(text, description, orders, warning=" ".join(warnings)), trial_view

    def _match_forms(self, view: View, text: str) -> list[Order]:
        """Return the orders of the first form that parses `text`, or raise the first error.

        Every matching form is tried, because a name may contain a keyword such as 'to'.
        """
        errors = []
        for pattern, parse_form in self.forms.items():
            if form_match := re.fullmatch(pattern, text, re.IGNORECASE):
                try:
                    return list(parse_form(view, **form_match.groupdict()))
                except UserError as error:
                    errors.append(error)
        raise errors[0] if errors else UserError(f"That is not an order. {self._suggest_form(text)}")

    def _suggest_form(self, text: str) -> str:
        first_word, separator, remainder = text.partition(" ")
        similar_verbs = get_close_matches(first_word.lower(), self.verbs)
        # Prefer a verb with the same letters, because swapping two is a common typing error.
        similar_verbs.sort(key=lambda verb: sorted(verb) != sorted(first_word.lower()))
        if similar_verbs and similar_verbs[0] != first_word.lower():
            return f"Did you mean '{similar_verbs[0]}{separator}{remainder}'?"
        return f"Write it as '{self.list_examples()[0]}', or like another example above."
