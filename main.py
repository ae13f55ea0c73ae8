"""Run Hexreach from a checkout: the same as the installed `hexreach` command."""

import sys

from tools.python_version import require_supported_python

if __name__ == "__main__":
    # An older Python cannot parse the package.
    require_supported_python()
    from game.cli import main

    sys.exit(main())
