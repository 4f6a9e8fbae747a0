from datetime import date

import pytest

from askgate.text.quantities import find_quantities


@pytest.mark.parametrize(
    ("text", "last"),
    [("from march 1st to the 6th of march", date(2027, 3, 6)), ("march 1 to 16th april", date(2027, 4, 16))],
)
def test_both_ends_of_a_range_may_name_their_month(text, last):
    assert [each.values[0] for each in find_quantities(text, date(2027, 2, 1))] == [date(2027, 3, 1), last]
