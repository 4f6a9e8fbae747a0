import pytest

from askgate import Gate


@pytest.fixture
def cached(store):
    gate = Gate(store=store)
    yield gate
    gate.close()
