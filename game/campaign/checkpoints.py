"""The state before a turn's first battle result, stored compactly enough to be saved with every command.

Each empire is compressed with its current JSON as the dictionary, so only its differences take space.
Whatever changes an empire must therefore run inside `preserve_checkpoints`.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from compression import zstd
from contextlib import contextmanager
from typing import Any

import msgspec

from game import limits
from game.campaign.journal import Checkpoint, JournaledState
from game.campaign.state import CampaignEmpire
from game.errors import UserError

# The checksum detects a dictionary that has changed, as when another version encodes an empire differently.
_ZSTD_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}


class UnusableCheckpointError(Exception):
    """A checkpoint and its journal do not reproduce the current state."""


def _build_dictionary(empire: CampaignEmpire | None) -> tuple[zstd.ZstdDict, int] | None:
    return zstd.ZstdDict(msgspec.json.encode(empire), is_raw=True).as_prefix if empire else None


def _compress_json(data: bytes, reference: CampaignEmpire | None = None) -> str:
    compressed = zstd.compress(data, options=_ZSTD_OPTIONS, zstd_dict=_build_dictionary(reference))
    return b64encode(compressed).decode()


def _decompress_json(data: str, reference: CampaignEmpire | None = None) -> bytes:
    decompressor = zstd.ZstdDecompressor(_build_dictionary(reference))
    try:
        decompressed = decompressor.decompress(b64decode(data), limits.MAX_FILE_BYTES)
    except (zstd.ZstdError, ValueError) as error:
        raise UnusableCheckpointError(str(error)) from error
    if not decompressor.eof:
        raise UnusableCheckpointError("The snapshot is truncated or exceeds limits.MAX_FILE_BYTES.")
    return decompressed


def create_checkpoint(snapshot: JournaledState, current: JournaledState) -> Checkpoint[Any]:
    """Return a checkpoint of `snapshot` that can be stored in `current`."""
    shared_state = snapshot.strip_unjournaled_fields()
    shared_state.empires = []
    shared = _compress_json(msgspec.json.encode(shared_state))
    empires = [
        _compress_json(msgspec.json.encode(empire), current.empires[empire.seat])
        for empire in snapshot.empires
    ]
    return Checkpoint(snapshot.turn, shared, empires)


def load_snapshot[State: JournaledState](checkpoint: Checkpoint[Any], current: State) -> State:
    """Return the state held by `checkpoint`, which must be one of `current.checkpoints`."""
    snapshot = msgspec.json.decode(_decompress_json(checkpoint.shared), type=type(current))
    snapshot.empires = [
        msgspec.json.decode(_decompress_json(data, reference), type=type(reference))
        for data, reference in zip(checkpoint.empires, current.empires, strict=False)
    ]
    return snapshot


@contextmanager
def preserve_checkpoints(
    state: JournaledState, seats: Iterable[int] | None = None, add_checkpoint: bool = False
) -> Iterator[None]:
    """Keep `state.checkpoints` readable while the empires of `seats`, by default all, are changed.

    With `add_checkpoint`, the current turn first gets a checkpoint if it has none. A UserError removes it.
    """
    if not (state.checkpoints or add_checkpoint):
        yield
        return
    old_checkpoints = state.checkpoints
    changing_seats = set(range(len(state.empires)) if seats is None else seats)
    try:
        empire_snapshots = [
            (checkpoint, seat, _decompress_json(data, state.empires[seat]))
            for checkpoint in state.checkpoints
            for seat, data in enumerate(checkpoint.empires)
            if seat in changing_seats
        ]
    except UnusableCheckpointError:
        state.checkpoints, empire_snapshots = [], []
    if add_checkpoint and all(checkpoint.turn != state.turn for checkpoint in state.checkpoints):
        new_checkpoint = create_checkpoint(state, state)
        state.checkpoints = [*state.checkpoints, new_checkpoint]
        empire_snapshots += [
            (new_checkpoint, empire.seat, msgspec.json.encode(empire)) for empire in state.empires
        ]
    try:
        yield
    except UserError:
        state.checkpoints = old_checkpoints
        raise
    for checkpoint, seat, data in empire_snapshots:
        checkpoint.empires[seat] = _compress_json(data, state.empires[seat])
