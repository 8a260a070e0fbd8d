import pytest

from hotstove.base import faults
from tests.miner.sessions import Sessions


@pytest.fixture
def sessions(store):
    yield Sessions(store)
    assert faults.read() == []
