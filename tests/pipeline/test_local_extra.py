import sys

import pytest

from askgate import Gate, InputError


def test_without_the_extra_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r'pip install "askgate\[local\]"'):
        Gate("local")
