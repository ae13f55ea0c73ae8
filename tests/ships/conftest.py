import pytest

from game.ships.lists import read_ship_list


@pytest.fixture(scope="module")
def list_reader(tmp_path_factory):
    """A function that writes text or bytes to ships.any, and reads that file as a ship list."""
    path = tmp_path_factory.mktemp("lists") / "ships.any"

    def read_data(data, needs_mass=True, encoding=None):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_ship_list(path, needs_mass, encoding)

    return read_data
