from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.errors import InputError, LimitExceeded
from askgate.memory.preferences import Preferences
from askgate.memory.store.database import Database

json_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


def test_preferences_behave_as_a_dict(store):
    mia = Preferences(Database(store), "mia")
    mia.update(seat="window", currency="EUR", meal=None)
    mia["seat"] = "aisle"
    del mia["currency"]
    assert list(mia.items()) == [("meal", None), ("seat", "aisle")]
    with pytest.raises(KeyError):
        del mia["currency"]


def test_one_user_never_sees_or_clears_anothers_preferences(store):
    database = Database(store)
    mia, ben = Preferences(database, "mia"), Preferences(database, "ben")
    mia["seat"], ben["meal"] = "aisle", "vegan"
    assert "seat" not in ben
    ben.clear()
    assert (mia, ben) == ({"seat": "aisle"}, {})


def test_json_data_comes_back_as_it_went_in(store):
    mia = Preferences(Database(store), "mia")

    @settings(derandomize=True, deadline=None, max_examples=30)
    @given(json_data)
    def check(value):
        mia["座位"] = value
        assert mia["座位"] == value

    check()


def test_dates_and_decimals_are_stored_as_text():
    mia = Preferences(Database(None), "mia")
    mia["trip"] = {"on": date(2026, 3, 1), "budget": Decimal("9.50")}
    assert mia["trip"] == {"on": "2026-03-01", "budget": "9.50"}


@pytest.mark.parametrize("value", [object(), float("nan"), [float("inf")], b"\xff", {"f": print}])
def test_a_value_that_is_not_data_is_refused_and_the_old_one_stays(value):
    mia = Preferences(Database(None), "mia")
    mia["seat"] = "aisle"
    with pytest.raises(InputError, match=r"'seat'.*not JSON data"):
        mia["seat"] = value
    assert mia == {"seat": "aisle"}


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 256, 7, None])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError, match="preference's name"):
        Preferences(Database(None), "mia")[name] = 1


def test_a_huge_value_is_refused():
    with pytest.raises(LimitExceeded):
        Preferences(Database(None), "mia")["notes"] = "x" * 70_000
