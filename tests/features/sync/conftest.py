import socket

import pytest

from tests.features.sync.team import NO_SERVER, SERVER, Machine, new_database


@pytest.fixture
def database():
    if not SERVER:
        pytest.skip(NO_SERVER)
    with new_database() as address:
        yield address


@pytest.fixture
def machine(database, tmp_path):
    return lambda name, **options: Machine(tmp_path / name, database, **options)


@pytest.fixture
def one(machine):
    return machine("one")


@pytest.fixture
def two(machine):
    return machine("two")


@pytest.fixture
def down():
    """An address whose port is ours, with nothing listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"postgresql://dev:sesame@127.0.0.1:{held.getsockname()[1]}/lessons"
