import pytest

from askgate import Gate


@pytest.fixture
def remembering(store):
    gate = Gate(store=store)
    yield gate
    gate.close()
