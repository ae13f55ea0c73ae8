"""The game setup arguments that `new` and `simulate` share."""

import argparse
import secrets
import sys
from pathlib import Path
from typing import Any, NamedTuple

lazy from msgspec.structs import replace

from game import catalog
from game.cli import ships
from game.cli.arguments import add_rules_argument
from game.errors import require
lazy from game.engine.dice import derive_seed
lazy from game.engine.options import (
    ChoiceField,
    format_option,
    get_option_fields,
    replace_option,
    validate_options,
)
lazy from game.engine.ruleset import Ruleset
lazy from game.engine.seats import Seat
lazy from game.maps.art import EMPTY_MAP, LoadedMap
lazy from game.maps.connectivity import add_stepping_stones
lazy from game.maps.generator import compute_default_map_size, generate_map
lazy from game.maps.loader import open_map
lazy from game.maps.shipped import find_default_map, resolve_map_path
lazy from game.maps.tiled.reader import list_playability_warnings
lazy from game.match.seats import DEFAULT_EMPIRE_NAMES, build_seats
lazy from game.ships.roster import RosterConfig, SupportsRosterImport
lazy from game.text import format_list


class _ListOptionsAction(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        options = catalog.load_ruleset(namespace.rules).options_type()
        for key, field in get_option_fields(type(options)).items():
            descriptions = (
                field.descriptions
                if isinstance(field, ChoiceField)
                else {format_option(options, key): field.explanation}
            )
            for value, description in descriptions.items():
                print(f"{f'{key}={value}':27} {description}")
        parser.exit()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that `build_setup` reads, except `--seed`."""
    add_rules_argument(parser)
    parser.add_argument(
        "--seats", required=True, help="a kind of seat, or Name=kind, for each side, joined by commas"
    )
    parser.add_argument(
        "--preset",
        help=(
            "as-written (the default) or short-war; for conquest, "
            "minimalist (the default), maximalist or radical"
        ),
    )
    parser.add_argument(
        "--option", action="append", default=[], metavar="KEY=VALUE", help="a house rule; repeatable"
    )
    parser.add_argument(
        "--list-options", action=_ListOptionsAction, nargs=0, help="print the house rules and exit"
    )
    parser.add_argument(
        "--map", help="a Tiled map, a Traveller sector or a shipped map's name; by default one that suits"
    )
    parser.add_argument(
        "--stepping-stones", action="store_true", help="add stars until every star can be reached"
    )
    parser.add_argument("--ships", type=Path, metavar="LIST", help="a ship list for every side to play with")
    parser.add_argument("--keep-starters", action="store_true", help="offer the starter designs as well")
    ships.add_ship_list_arguments(parser)


class GameSetup(NamedTuple):
    """The validated ruleset, seats, options and map of a new game."""

    rules: Ruleset[Any, Any]
    seats: tuple[Seat, ...]
    options: Any
    loaded_map: LoadedMap


def _parse_seats(rules: Ruleset[Any, Any], text: str) -> tuple[Seat, ...]:
    seat_specs = [seat.rpartition("=") for seat in text.split(",")]
    explicit_names = {name.strip().casefold() for name, _, _ in seat_specs}
    unused_names = (name for name in DEFAULT_EMPIRE_NAMES if name.casefold() not in explicit_names)
    names = [name if separator else next(unused_names, "") for name, separator, _ in seat_specs]
    return build_seats(rules, names, [kind.strip().lower() for _, _, kind in seat_specs])


def _parse_options(rules: Ruleset[Any, Any], args: argparse.Namespace) -> Any:
    preset = args.preset or next(iter(rules.presets))
    require(
        preset in rules.presets,
        f"There is no preset '{preset}'; use {format_list(rules.presets, conjunction='or')}.",
    )
    options = rules.options_type(**rules.presets[preset].values)
    for option in args.option:
        key, separator, value = option.partition("=")
        require(separator, f"Write the option '{option}' as KEY=VALUE.")
        options = replace_option(options, key, value)
    validate_options(options)
    return options


def _load_or_generate_map(args: argparse.Namespace, player_count: int, jump_range: int) -> LoadedMap:
    if path := resolve_map_path(args.map) if args.map else find_default_map(player_count, jump_range):
        loaded_map = open_map(path, jump_range, args.encoding)
    else:
        # A map's seed is public, so it must not be the seed of the dice.
        seed = secrets.randbits(31) if args.seed is None else derive_seed(args.seed, "map") % 2**31
        loaded_map = generate_map(
            *compute_default_map_size(player_count, jump_range), player_count, seed, jump_range
        )
    if args.stepping_stones:
        starmap = add_stepping_stones(loaded_map.starmap, jump_range)
        old_warnings = set(list_playability_warnings(loaded_map.starmap, jump_range))
        resolved_warnings = old_warnings - set(list_playability_warnings(starmap, jump_range))
        warnings = tuple(warning for warning in loaded_map.warnings if warning not in resolved_warnings)
        loaded_map = replace(loaded_map, starmap=starmap, warnings=warnings)
    for warning in loaded_map.warnings:
        print(warning, file=sys.stderr)
    return loaded_map


def _apply_ship_list(rules: Ruleset[Any, Any], args: argparse.Namespace, options: Any) -> Ruleset[Any, Any]:
    roster, warnings = ships.read_roster(args.ships, rules, args)
    assert isinstance(rules, SupportsRosterImport)
    rules = rules.copy_with_roster(RosterConfig(tuple(roster), args.keep_starters))
    for warning in (*warnings, *rules.list_roster_warnings(options)):
        print(warning, file=sys.stderr)
    return rules


def build_setup(args: argparse.Namespace) -> GameSetup:
    """Return the setup that `args` describes. Map and ship list warnings go to standard error."""
    rules = catalog.load_ruleset(args.rules)
    seats = _parse_seats(rules, args.seats)
    options = _parse_options(rules, args)
    rules = _apply_ship_list(rules, args, options) if args.ships else rules
    if jump_range := rules.get_jump_range(options):
        return GameSetup(rules, seats, options, _load_or_generate_map(args, len(seats), jump_range))
    require(not args.map, f"{rules.title} has no star map, so leave out --map.")
    return GameSetup(rules, seats, options, EMPTY_MAP)
