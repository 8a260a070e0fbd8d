import pytest

from hotstove.base import faults
from tests.miner.mining.project import Sessions


@pytest.fixture
def sessions(store):
    yield Sessions(store)
    assert faults.read() == []
