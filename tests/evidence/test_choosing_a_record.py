"""People name a record by its fields, its rank or its place, and an identifier is judged through its record."""

import pytest
from evidence_stories import CANCEL, agent, assert_clears, assert_held, check, field, result, slot, tool
from hypothesis import given, settings
from hypothesis import strategies as st

ORDERS = [
    {"order_id": "A-7731", "item": "desk lamp", "colour": "blue", "price": 45, "placed": "2027-02-20"},
    {"order_id": "B-2210", "item": "bookcase", "colour": "white", "price": 180, "placed": "2027-03-07"},
    {"order_id": "C-9054", "item": "armchair", "colour": "green", "price": 320, "placed": "2027-01-12"},
]
IDS = [order["order_id"] for order in ORDERS]
DESCRIPTIONS = {
    "Cancel the bookcase.": "B-2210",
    "Cancel the green one.": "C-9054",
    "Cancel the $45 order.": "A-7731",
    "Cancel the order I placed on February 20.": "A-7731",
    "Cancel my cheapest order.": "A-7731",
    "Cancel the most expensive one.": "C-9054",
    "Cancel my latest order.": "B-2210",
    "Cancel my oldest order.": "C-9054",
    "Keep the lamp, but cancel the armchair.": "C-9054",
}


def cleared_ids(turns, ids=IDS):
    return [each for each in ids if check(turns, CANCEL, order_id=each).cleared]


@pytest.mark.parametrize(("words", "meant"), DESCRIPTIONS.items())
def test_only_the_record_described_clears(words, meant):
    assert cleared_ids([words, result("list_orders", ORDERS)]) == [meant]


@pytest.mark.parametrize(
    ("words", "meant"),
    [("The first one.", "C-9054"), ("The second.", "A-7731"), ("The last one.", "B-2210"), ("The lamp.", "A-7731")],
)
def test_a_place_counts_in_what_the_user_was_shown(words, meant):
    shown = agent("You have three orders:\n1. Green armchair\n2. Blue desk lamp\n3. White bookcase\nWhich one?")
    assert cleared_ids(["Cancel an order.", result("list_orders", ORDERS), shown, words]) == [meant]


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        ("Yes please.", ["A-7731"]),
        ("That's the one.", ["A-7731"]),
        ("The other one.", ["B-2210"]),
        ("No, the bookcase.", ["B-2210"]),
        ("No thanks.", []),
        ("Let me think about it.", []),
    ],
)
def test_an_offered_record_counts_once_it_is_accepted(reply, meant):
    offer = agent("Shall I cancel the blue desk lamp, for $45?")
    assert cleared_ids(["Cancel my order.", result("list_orders", ORDERS[:2]), offer, reply]) == meant


def test_a_question_about_siblings_uses_their_names():
    verdict = check(["Cancel my order.", result("list_orders", ORDERS)], CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id", "ambiguous")
    assert "bookcase" in verdict.prompt


@pytest.mark.parametrize(("item_id", "clears"), [("5501", True), ("5502", False), ("6601", False)])
def test_an_item_must_be_the_one_described_in_that_order(item_id, clears):
    fields = {"order_id": field("string", "The order's id"), "item_id": field("string", "The item's id")}
    items = {
        "A-7731": [{"item_id": "5501", "name": "Keyboard"}, {"item_id": "5502", "name": "Camera"}],
        "B-2210": [{"item_id": "6601", "name": "Keyboard"}],
    }
    orders = result("list_orders", [{"order_id": id, "items": each} for id, each in items.items()])
    turns = ["Return the keyboard from order A-7731.", orders]
    verdict = check(turns, tool("return_item", "Return an item", fields), order_id="A-7731", item_id=item_id)
    assert verdict.unresolved == ([] if clears else ["item_id"])


def invoice(amount):
    return result("get_invoice", {"invoice_id": "INV-204", "amount": amount}, invoice_id="INV-204")


def pay_invoice(turns, amount):
    fields = {"invoice_id": field("string", "The invoice's id"), "amount": field("number", "Amount in dollars")}
    return check(turns, tool("pay_invoice", "Pay an invoice", fields), invoice_id="INV-204", amount=amount)


def test_a_later_result_makes_a_record_stale():
    turns = ["Pay invoice INV-204.", invoice(480)]
    assert_clears(pay_invoice(turns, 480), amount="tool")
    stale = pay_invoice([*turns, invoice(430)], 480)
    assert_held(stale, "amount", "superseded")
    assert slot(stale, "amount").rule == "stale_record"


def archive_closed(count, *others):
    archive = tool("archive_tickets", "Archive tickets", {"ids": {"type": "array", "items": {"type": "string"}}})
    closed = [{"id": f"T-{1000 + n}", "status": "closed"} for n in range(count)]
    turns = ["Archive all my closed tickets", result("list_tickets", [*closed, {"id": "T-9000", "status": "open"}])]
    return check(turns, archive, ids=[*(each["id"] for each in closed), *others])


def test_all_of_a_thousand_records_may_be_meant():
    verdict = archive_closed(1000)
    assert (verdict.cleared, verdict.warnings) == (True, [])


def test_an_id_from_nowhere_is_found_among_a_thousand():
    assert archive_closed(999, "T-5555").unresolved == ["ids[999]"]


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.sampled_from(list(DESCRIPTIONS)),
    st.permutations(ORDERS),
    st.lists(st.integers(1000, 9999).map("ORD-{}".format), min_size=3, max_size=3, unique=True),
)
def test_neither_the_order_of_rows_nor_their_ids_decide(words, rows, new_ids):
    renamed = dict(zip(IDS, new_ids, strict=True))
    listed = [row | {"order_id": renamed[row["order_id"]]} for row in rows]
    assert cleared_ids([words, result("list_orders", listed)], new_ids) == [renamed[DESCRIPTIONS[words]]]
