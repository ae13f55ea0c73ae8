"""Resolving a typed name that may be abbreviated, plural or misspelled."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from game.errors import UserError, require
from game.text import format_list


def _fold_name(name: str) -> str:
    """Return `name` without case, accents, extra spaces, or surrounding quotes and periods."""
    decomposed = unicodedata.normalize("NFKD", name.casefold().replace("’", "'"))
    unaccented = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(unaccented.split()).strip('"“”.')


def _is_abbreviation(abbreviation: str, name: str) -> bool:
    """Return whether each word is a prefix of the same word of `name`. Numbers must match exactly."""
    typed_words, name_words = abbreviation.split(), name.split()
    return len(typed_words) <= len(name_words) and all(
        name_word == typed_word if typed_word.isdecimal() else name_word.startswith(typed_word)
        for typed_word, name_word in zip(typed_words, name_words, strict=False)
    )


def resolve_name[Value](text: str, named_values: Iterable[tuple[str, Value]], noun: str) -> Value:
    """Return the value in `named_values` whose name equals `text`, or else is abbreviated by it.

    Raise UserError if there is no match or more than one. `noun` names the type of value in the message.
    """
    candidates = [(name, _fold_name(name), value) for name, value in named_values]
    folded_text = _fold_name(text)
    require(folded_text, f"A {noun} is missing.")
    matches = (
        [(name, value) for name, _, value in candidates if name.casefold() == text.strip().casefold()]
        or [(name, value) for name, folded, value in candidates if folded == folded_text]
        or [(name, value) for name, folded, value in candidates if _is_abbreviation(folded_text, folded)]
    )
    if matches:
        require(
            len(matches) == 1,
            f"'{text}' could be {format_list((name for name, _ in matches), conjunction='or')}.",
        )
        return matches[0][1]
    name_by_folded = {folded: name for name, folded, _ in candidates}
    close_matches = get_close_matches(folded_text, name_by_folded, 1, 0.5)
    hint = f" Did you mean {name_by_folded[close_matches[0]]}?" if close_matches else ""
    raise UserError(f"There is no {noun} '{text}'.{hint}")


def resolve_plural_name[Value](text: str, named_values: Iterable[tuple[str, Value]], noun: str) -> Value:
    """Like `resolve_name`, but `text` may also be an English plural, such as 'Wrens' or 'factories'."""
    candidates = list(named_values)
    folded_names = [_fold_name(name) for name, _ in candidates]
    spellings = [text, re.sub(r"(?i)ies$", "y", text), re.sub(r"(?i)(?<=.)s$", "", text)]
    known_spellings = (
        spelling
        for spelling in spellings
        if any(_is_abbreviation(_fold_name(spelling), name) for name in folded_names)
    )
    return resolve_name(next(known_spellings, text), candidates, noun)
