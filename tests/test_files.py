import argparse
import errno
from pathlib import Path

import pytest

from game.cli.arguments import parse_encoding
from game.errors import UserError
from game.files import ENCODINGS, BinaryDataError, DecodingError, decode_text
from game.ships.catalog import load_starter_designs
from game.storage.library import DesignLibrary

POLISH_TEXT = "Name,Cost\nBłyskawica,81\nOrzeł,90\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_decoded_without_a_warning(encoding):
    decoded = decode_text(POLISH_TEXT.encode(encoding))
    assert (decoded.text, decoded.warnings) == (POLISH_TEXT, [])


@pytest.mark.parametrize("data", [b"", b"Name,Cost\nDart,81\n", b"Name,Cost\nDart,81\n\x1a"])
def test_ascii_is_decoded_without_a_warning(data):
    decoded = decode_text(data)
    assert (decoded.text, decoded.warnings) == (data.decode().rstrip("\x1a"), [])


def test_a_legacy_code_page_is_reported_as_assumed():
    decoded = decode_text("Name,Cost\nHélène à Noël,81\n".encode("cp1252"))
    assert decoded == ("Name,Cost\nHélène à Noël,81\n", "cp1252", True)
    assert "encoding Western European (Windows-1252) was assumed" in decoded.warnings[0]


def test_a_requested_encoding_is_used_without_a_warning():
    assert decode_text(POLISH_TEXT.encode("cp1250"), "cp1250") == (POLISH_TEXT, "cp1250", False)
    assert decode_text(POLISH_TEXT.encode("utf-8-sig"), "utf-8").text == POLISH_TEXT


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_invalid_bytes_are_never_substituted(encoding):
    with pytest.raises(DecodingError, match="Choose another encoding"):
        decode_text("Name,Cost\nŹrebak,81\n".encode("cp1250"), encoding)


def test_binary_data_is_rejected():
    with pytest.raises(BinaryDataError):
        decode_text(bytes(range(256)))


def test_encoding_names_are_canonical():
    assert parse_encoding("Windows-1250") == "cp1250"
    assert [parse_encoding(name) for name in ENCODINGS] == list(ENCODINGS)


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13", "undefined", ""])
def test_an_unknown_encoding_is_rejected(name):
    with pytest.raises(argparse.ArgumentTypeError, match="is not a text encoding"):
        parse_encoding(name)


@pytest.mark.parametrize(("method", "kept_count"), [("read_bytes", 1), ("replace", 1), ("unlink", 0)])
def test_a_locked_library_names_the_cause(tmp_path, monkeypatch, method, kept_count):
    library = DesignLibrary(tmp_path)
    designs = load_starter_designs()[:2]
    library.add_designs(designs)
    original_method = getattr(Path, method)

    def deny_library_access(path, *args, **kwargs):
        if library.path.name in (part.name for part in (path, *args)):
            raise PermissionError(errno.EACCES, "Permission denied")
        return original_method(path, *args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr("game.files._OS_LOCKS_OPEN_FILES", True)
        patch.setattr(Path, method, deny_library_access)
        with pytest.raises(
            UserError, match=r"library\.csv cannot be .* open in another program, such as Excel"
        ):
            library.remove_designs(designs[kept_count:])
    assert library.read_designs() == list(designs)
    assert [*tmp_path.iterdir()] == [library.path]
