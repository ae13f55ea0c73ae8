"""The `hexreach` command. Each module adds one subparser, and imports heavy dependencies lazily."""

import argparse
import io
import sys
from collections.abc import Sequence

from game.cli import maps, new, play, report, screenshot, ships, show, simulate
from game.errors import UserError


def _configure_output_encoding() -> None:
    """Write UTF-8 even to a pipe on Windows, where the default can be the legacy code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # An undecodable file name holds surrogates, which the strict handler would raise on.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`, by default the process's own, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="hexreach", description="Starship campaigns on a hex map. With no command, opens the menu."
    )
    parser.set_defaults(run=play.run_command, file=None, projector=False)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command_module in (play, new, show, report, screenshot, simulate, maps, ships):
        command_module.add_parser(subparsers)
    _configure_output_encoding()
    args = parser.parse_args(arguments)
    try:
        args.run(args)
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # The reader closed the pipe, so discard any further output.
    except OSError as error:
        print(f"Could not use {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
