"""A result in plain text is read as records where it has structure."""

import pytest
from evidence_stories import CANCEL, assert_clears, assert_held, check, result

from askgate.evidence.layouts import read_layout

KEYED = {
    "markdown": "| order_id | item |\n|---|---|\n| A-7731 | lamp |\n| B-2210 | desk |",
    "csv": "order_id,item\nA-7731,lamp\nB-2210,desk",
    "tabs": "order_id\titem\nA-7731\tlamp\nB-2210\tdesk",
    "columns": "order_id   item\n--------   ----\nA-7731     lamp\nB-2210     desk",
    "blocks": "order_id: A-7731\nitem: lamp\n\norder_id: B-2210\nitem: desk",
    "pairs": "order_id: A-7731\nitem: lamp\norder_id: B-2210\nitem: desk",
}
LAYOUTS = KEYED | {
    "titled table": "Your orders:\n" + KEYED["markdown"],
    "bullets": "- A-7731 (lamp)\n- B-2210 (desk)",
    "named rows": "A-7731: lamp\nB-2210: desk",
}


@pytest.mark.parametrize("layout", KEYED)
def test_each_layout_gives_the_same_records(layout):
    assert read_layout(KEYED[layout]) == [
        {"order_id": "A-7731", "item": "lamp"},
        {"order_id": "B-2210", "item": "desk"},
    ]


@pytest.mark.parametrize(
    "text", ["Order A-7731 has shipped.", "Your order has shipped.\nIt should reach you by Friday."]
)
def test_prose_has_no_records(text):
    assert read_layout(text) is None


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_row_is_judged_against_its_siblings(layout):
    turns = ["Cancel the desk.", result("list_orders", LAYOUTS[layout])]
    assert_clears(check(turns, CANCEL, order_id="B-2210"), order_id="tool")
    assert_held(check(turns, CANCEL, order_id="A-7731"), "order_id")
