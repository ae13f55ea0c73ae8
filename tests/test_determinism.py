"""The seeding in conftest.py works, and covers every source of nondeterminism in `game`."""

import ast
import os
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from hypothesis import settings

from game import catalog
from game.maps.art import EMPTY_MAP
from game.match.match import Match
from tests.conftest import SEED
from tests.startup.seeding import SEED_FILE_VARIABLE, seed_entropy

ROOT = Path(__file__).parents[1]
DRAW_EXPRESSION = "secrets.randbits(62), secrets.token_hex(), uuid.uuid4(), os.urandom(8), random.random()"
IMPORT_STATEMENT = "import os, random, secrets, uuid"
SELF_PLAY_CODE = """
import zlib, msgspec
from game import catalog
from tests.harness import GameHarness
for name in catalog.RULESET_NAMES:
    for preset_name, preset in catalog.load_ruleset(name).presets.items():
        game = GameHarness(name, ("hard", "random"), **preset.values)
        for _ in range(60):
            if not game.status.is_over:
                game.apply_command(*game.choose_ai_command())
        print(name, preset_name, zlib.crc32(msgspec.json.encode([game.state, game.events])))
"""

# What `seed_entropy` does not control. A name that ends in "()" is a call with no seed.
UNSEEDED_PATTERNS = (
    *("random.Random()", "random.seed()", "numpy.random.*", "uuid.uuid[1678]", "os.getrandom", "ssl.RAND_*"),
    *("hash", "os.getpid", "tempfile.*", "time.*", "datetime.*.*now", "datetime.*.today", "pygame.time.*"),
    *("threading.Thread", "threading.Timer", "concurrent.*Executor", "multiprocessing.*", "asyncio.*"),
)
# Each use in `game`, by the reason that no test's result depends on it.
ALLOWED_SOURCES = {
    "conftest.py or the driver replaces the clock, or waits for the thread": {
        "desktop/app.py: time.monotonic",
        "desktop/map_view/chunks.py: time.perf_counter",
        "desktop/game_screen/ai_runner.py: concurrent.futures.ThreadPoolExecutor",
    },
    "it only names a temporary file, dates the error log or idles": {
        "files.py: os.getpid",
        "storage/database.py: os.getpid",
        "desktop/app.py: datetime.datetime.now",
        "desktop/app.py: time.sleep",
    },
    "it selects the process that plays a game, and the results keep their order": {
        "match/simulation.py: time.perf_counter",
        "match/simulation.py: multiprocessing.get_context",
        "match/simulation.py: multiprocessing.TimeoutError",
    },
}


def get_qualified_name(node, imported_names):
    """Return the full name of an import, of its attribute, or of a call of either with no seed; else ""."""
    match node:
        case ast.Name(id=name):
            return imported_names.get(name, "")
        case ast.Attribute(value=owner, attr=attribute):
            return (name := get_qualified_name(owner, imported_names)) and f"{name}.{attribute}"
        case ast.Call(func=function, args=[] | [ast.Constant(value=None)], keywords=[]):
            name = get_qualified_name(function, imported_names)
            return f"{name}()" if f"{name}()" in UNSEEDED_PATTERNS else ""
    return ""


def find_unseeded_sources(source_code):
    """Return the qualified names in `source_code` that match `UNSEEDED_PATTERNS`."""
    nodes = list(ast.walk(ast.parse(source_code)))
    imported_names = {"hash": "hash"}
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                imported_names[alias.asname or alias.name] = f"{node.module}.{alias.name}"
            else:
                module_name = alias.name if alias.asname else alias.name.partition(".")[0]
                imported_names[alias.asname or module_name] = module_name
    used_names = {get_qualified_name(node, imported_names) for node in nodes}
    return {name for name in used_names for pattern in UNSEEDED_PATTERNS if fnmatchcase(name, pattern)}


def run_python(code, **environment):
    """Return the standard output of `code`, run in a child process with `environment` added."""
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | environment, text=True)


def test_game_has_no_source_of_nondeterminism_that_is_not_accounted_for():
    sources = {
        f"{path.relative_to(ROOT / 'game').as_posix()}: {name}"
        for path in (ROOT / "game").rglob("*.py")
        for name in find_unseeded_sources(path.read_text(encoding="utf-8"))
    }
    assert sources == set().union(*ALLOWED_SOURCES.values()), (
        "Draw random values from `secrets`. Control any other source in conftest.py, "
        "and list it in ALLOWED_SOURCES."
    )


@pytest.mark.parametrize(
    ("source_code", "expected"),
    [
        ("from random import Random as Rng; Rng()", {"random.Random()"}),
        ("import random; random.Random(None)", {"random.Random()"}),
        ("import numpy as np; np.random.default_rng()", {"numpy.random.default_rng"}),
        ("lazy from time import time_ns; seed = time_ns() % 9", {"time.time_ns"}),
        ("import os.path; os.getpid()", {"os.getpid"}),
        ("seed = hash('name')", {"hash"}),
        ("import random, secrets; random.Random(secrets.randbits(31))", set()),
    ],
)
def test_the_scan_finds_a_source_however_it_is_imported(source_code, expected):
    assert find_unseeded_sources(source_code) == expected


def test_a_test_starts_from_the_seed_and_each_draw_differs():
    exec(IMPORT_STATEMENT, modules := {})
    first_result, second_result = eval(DRAW_EXPRESSION, modules), eval(DRAW_EXPRESSION, modules)
    seed_entropy(SEED)
    assert eval(DRAW_EXPRESSION, modules) == first_result
    assert not set(first_result) & set(second_result)


def test_two_campaigns_in_one_test_have_different_seeds(tmp_path):
    rules = catalog.load_ruleset("spheres")
    seeds = set()
    for file_name in ("first", "second"):
        match = Match.create(tmp_path / file_name, rules, EMPTY_MAP, ["A", "B"], rules.options_type(), "War")
        seeds.add(match.file.read_state(0, rules.state_type)[1].seed)
        match.close()
    assert len(seeds) == 2


def test_each_child_process_has_its_own_repeatable_stream():
    code = f"{IMPORT_STATEMENT}; print({DRAW_EXPRESSION}, hash('text'))"
    first_result, second_result = run_python(code), run_python(code)
    Path(os.environ[SEED_FILE_VARIABLE]).write_text(SEED, encoding="utf-8")
    assert run_python(code) == first_result != second_result


def test_no_game_depends_on_the_order_of_string_hashes():
    first_result, second_result = (run_python(SELF_PLAY_CODE, PYTHONHASHSEED=hash_seed) for hash_seed in "12")
    assert first_result.splitlines() == second_result.splitlines() != []


def test_hypothesis_is_derandomized_with_no_deadline_or_database():
    assert (settings().derandomize, settings().deadline, settings().database) == (True, None, None)
