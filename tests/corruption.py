"""Hypothesis strategies that corrupt a file as a bad copy, a truncated download or a typo would."""

import io
import os
import re
import zipfile

from hypothesis import settings
from hypothesis import strategies as st

FUZZ_SETTINGS = settings(
    max_examples=int(os.environ.get("HEXREACH_SOAK", 60)), derandomize=True, deadline=None, database=None
)
_REPLACEMENT_TOKENS = [
    b"",
    b"-1",
    b"0",
    b"1e999",
    b"nan",
    b"9" * 30,
    b"4294967296",
    b"1.5",
    b"null",
    b"[]",
    b"{}",
    b'"',
    b"\0",
    b"x" * 90,
]


@st.composite
def corrupt_bytes(draw, data):
    """Return `data` after one to three random mutations."""
    for _ in range(draw(st.integers(1, 3))):
        offset = draw(st.integers(0, len(data)))
        tokens = list(re.finditer(rb"[\w.-]+", data))
        mutations = ["truncate", "delete", "overwrite", "repeat"]
        if tokens:
            mutations += ["replace_token"] * 4
        mutation = draw(st.sampled_from(mutations))
        if mutation == "replace_token":
            token = draw(st.sampled_from(tokens))
            data = data[: token.start()] + draw(st.sampled_from(_REPLACEMENT_TOKENS)) + data[token.end() :]
        elif mutation == "overwrite":
            noise = draw(st.binary(min_size=1, max_size=4))
            data = data[:offset] + noise + data[offset + len(noise) :]
        else:
            length = draw(st.integers(1, 60))
            suffixes = {
                "truncate": b"",
                "delete": data[offset + length :],
                "repeat": data[max(0, offset - length) :],
            }
            data = data[:offset] + suffixes[mutation]
    return data


@st.composite
def corrupt_zip_member(draw, archive):
    """Return a valid copy of the zip `archive` in which the content of one member is corrupted."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(output, "w") as target:
        candidate_names = [
            name for name in source.namelist() if re.search("sheet|Strings|content|book", name)
        ]
        corrupted_name = draw(st.sampled_from(candidate_names))
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, draw(corrupt_bytes(content)) if name == corrupted_name else content)
    return output.getvalue()
