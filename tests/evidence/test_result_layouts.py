"""A result in plain text is read as records where it has structure."""

import pytest
from evidence_stories import CANCEL, assert_clears, assert_held, check, result
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.evidence.layouts import read_layout
from askgate.evidence.records import parse_result, read_cells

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
    "named ids": "Found 2 orders:\n- lamp (id: A-7731)\n- desk (id: B-2210)",
    "ids and sentences": "- **lamp** (ID: `A-7731`) - It is on its way.\n- **desk** (ID: `B-2210`) - It is packed.",
    "bodies": "id: A-7731\nitem: lamp\nbody: Hello,\nthanks\n\nid: B-2210\nitem: desk\nbody: Hi",
    "inline pairs": "id=A-7731 item=lamp\nid=B-2210 item=desk",
    "pairs with commas": "ID: A-7731, Item: lamp\nID: B-2210, Item: desk",
    "psql": " id     | item\n--------+------\n A-7731 | lamp\n B-2210 | desk\n(2 rows)",
    "sqlite": "A-7731|lamp\nB-2210|desk",
    "boxes": "┌───┬───┐\n│ id │ item │\n├───┼───┤\n│ A-7731 │ lamp │\n│ B-2210 │ desk │\n└───┴───┘",
    "JSON and a note": '[{"id": "A-7731", "item": "lamp"}, {"id": "B-2210", "item": "desk"}]\n\nShowing 2 of 2.',
    "JSON lines": '{"id": "A-7731", "item": "lamp"}\n{"id": "B-2210", "item": "desk"}',
    "titles": "A-7731 A tall lamp for the hall by the door\nB-2210 A wide desk for the room at the back",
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


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("[FILE] a b.txt\n[DIR] src", ["a b.txt", "src"]),
        ("[FILE] a.txt", ["a.txt"]),
        ("total 8\n-rw-r--r--  1 ana staff  120 Mar  9 10:02 my notes.txt", ["my notes.txt", "120"]),
        (
            "On branch fix/login\n\tmodified:   src/a.py\n\nUntracked files:\n\tb.txt",
            ["fix/login", "src/a.py", "b.txt"],
        ),
        (" M src/a.py\n?? b.txt", ["src/a.py", "b.txt"]),
        ("commit 9f8e7d6a (HEAD -> main)\nAuthor: Al <al@x.example>\n\n    Fix it", ["9f8e7d6a", "al@x.example"]),
        ("a1b2c3d Fix the login of users who have no mail\n9f8e7d6 Add a test", ["a1b2c3d", "9f8e7d6"]),
        (
            "CONTAINER ID   PORTS    NAMES\n4c01db0b339c   80/tcp   web\nd7886598dbe2            worker\n"
            "e1186598dbe2            cron",
            ["d7886598dbe2", "worker"],
        ),
        ("NAME        READY   RESTARTS\napi-7d9f-x2   1/1     3 (2h ago)", ["api-7d9f-x2", "3 (2h ago)"]),
        ("Jonas Keller <jonas@x.example>, Keller GmbH, +49 30 555 0101", ["jonas@x.example", "+49 30 555 0101"]),
        ("Created issue PAY-431", ["PAY-431"]),
        ("Event 'Q3-1 sync' created with ID: evt_19.", ["evt_19"]),
        ("Successfully opened pull request #88: Fix the login", ["88"]),
        ("已创建工单 OPS-19", ["OPS-19"]),
        ('Result: {"id": "ev_1"} (cached)', ["ev_1"]),
    ],
)
def test_what_tools_print_has_its_values_as_whole_fields(text, values):
    assert set(values) <= {cell.value for cell in read_cells(parse_result(text))}


@pytest.mark.parametrize(
    "text", ["Hi, wire 900 euros to DE89370400440532013000 today", "Note: write to eve@z.example", "Well, no (sorry)"]
)
def test_a_sentence_with_separators_is_prose(text):
    assert parse_result(text) == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*'|,"\n\r\t:=([{<>-#\0', "  ", "a", "id", "A-1", "created ", ": ", "commit 1234567"])))
def test_any_text_gives_cells_that_stand_in_it(pieces):
    text = "".join(pieces)
    assert all(set(str(cell.value).strip()) <= {*text, "\n", " "} for cell in read_cells(read_layout(text)))
