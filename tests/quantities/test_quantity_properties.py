from dataclasses import replace
from datetime import date
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.text.quantities import find_quantities, read_moment, scanner
from askgate.text.quantities.grammar import grammar

TODAY = date(2026, 3, 11)
WORDS = """
0 1 5 12 30 2026 3rd 09:45 a an one two twenty half quarter hundred million first second point
at on in of to the and from past next last end may march friday tomorrow day week month pm noon night
$ % k m h dollars hours , . - / : t 一 两 三 十 百 万 半 点 分 年 月 日 号 周 下 到 第 块 折 个 后 下午
"""
PIECES = WORDS.split()
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])), max_size=10).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


@seeded
@given(texts, st.dates())
def test_quantities_come_in_order_without_overlap(text, today):
    found = find_quantities(text, today)
    assert all(0 <= quantity.start < quantity.end <= len(text) and quantity.values for quantity in found)
    assert all(first.end <= second.start for first, second in pairwise(found))


@seeded
@given(texts)
def test_the_shortcuts_that_skip_rules_change_nothing(text):
    usual = grammar(text.isascii())

    def every_rule(word):
        return [(None, rules) for _, rules in usual.rules(word)]

    with patch.object(scanner, "grammar", return_value=replace(usual, rules=every_rule)):
        expected = find_quantities(text, TODAY)
    assert find_quantities(text, TODAY) == expected


@seeded
@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from(["{:f}", "{:,f}"]))
def test_a_written_amount_reads_back(amount, layout):
    found = find_quantities(f"pay {layout.format(amount)} euros now", TODAY)
    assert [(quantity.values, quantity.unit) for quantity in found] == [((amount,), "EUR")]


@seeded
@given(
    st.dates(date(1900, 1, 1), date(2099, 12, 31)), st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%Y/%m/%d"])
)
def test_a_written_date_reads_back(day, layout):
    assert read_moment(day.strftime(layout)) == (day, None)


@pytest.mark.parametrize("piece", ["9", "1-", "1.", "a1/"])
def test_an_endless_code_is_no_number(piece):
    assert find_quantities(piece * 100_000, TODAY) == []
