"""Arguments that several commands share."""

import argparse
import codecs
import re
from pathlib import Path

from game import catalog
from game.errors import require

type Subparsers = argparse._SubParsersAction[argparse.ArgumentParser]

ENCODING_HINT = "For example, add --encoding cp1250."


def add_rules_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--rules`, which defaults to the first registered ruleset."""
    parser.add_argument(
        "--rules", choices=catalog.RULESET_NAMES, default=catalog.RULESET_NAMES[0], help="the rule system"
    )


def add_force_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--force`, which allows an output file to be replaced."""
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--json`, which selects JSON output."""
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_encoding_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--encoding`, the codec of an input text file."""
    parser.add_argument(
        "--encoding",
        type=parse_encoding,
        help="the encoding of a text file that is not Unicode, such as cp1250; cp1252 is assumed",
    )


def parse_encoding(name: str) -> str:
    """Return the canonical codec name for `name`."""
    try:
        "a".encode(name)  # Rejects codecs that are not text encodings, such as base64.
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise argparse.ArgumentTypeError(
            f"'{name}' is not a text encoding; use a name such as cp1250, cp1251 or utf-8"
        ) from error


def parse_size(text: str) -> tuple[int, int]:
    """Parse `text` such as '24x16' as a width and a height."""
    match = re.fullmatch(r"(\d{1,9})\s*[x×]\s*(\d{1,9})", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not a size; write width x height, such as 24x16")
    return int(match[1]), int(match[2])


def validate_output_path(path: Path, force: bool) -> None:
    """Raise UserError if `path` is a directory, has no parent directory, or exists without `force`."""
    require(not path.is_dir(), f"{path} is a folder; give a file name.")
    require(force or not path.exists(), f"{path} exists. Choose another name, or add --force to replace it.")
    require(path.parent.is_dir(), f"There is no folder {path.parent}.")


def add_campaign_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the campaign file argument and `--as`, which is stored as `viewer`."""
    parser.add_argument("file", type=Path, metavar="FILE", help="a campaign file")
    parser.add_argument(
        "--as",
        dest="viewer",
        required=True,
        help="a seat's name or number from 1, public, or gm to see everything",
    )


def validate_html_path(path: Path, force: bool) -> None:
    """Like `validate_output_path`, and also require an HTML suffix."""
    require(
        path.suffix.lower() in (".html", ".htm"),
        f"A report is a web page, so {path.name} should end in .html.",
    )
    validate_output_path(path, force)
