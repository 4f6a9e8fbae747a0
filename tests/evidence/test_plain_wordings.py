"""Everyday ways to describe a record, to dodge a question and to tell of something without asking for it."""

import pytest
from evidence_stories import CANCEL, MAIL, PAY, agent, assert_clears, assert_held, check, field, result, tool

from askgate import Gate
from askgate.inputs.tools import read_tool

ORDERS = result(
    "list_orders",
    [
        {"order_id": "A-101", "item": "kettle", "status": "shipped", "total": 40, "date": "2027-02-01"},
        {"order_id": "A-102", "item": "lamp", "status": "pending", "total": 65, "date": "2027-02-20"},
    ],
)
ID = field("string", "The id")
ASSIGN = tool("assign_ticket", "Assign a ticket", {"ticket_id": ID, "assignee": field("string", "")})
REFUND = tool("refund", "Refund an order", {"order_id": ID, "amount": field("number", "")})
READDRESS = tool("update_address", "Change the address", {"order_id": ID, "address": field("string", "")})
EVENTS = result(
    "list_events",
    [
        {"event_id": "ev_1", "title": "Standup", "start": "2027-03-02T09:00"},
        {"event_id": "ev_2", "title": "Standup", "start": "2027-03-16T09:00"},
    ],
)


@pytest.mark.parametrize(
    ("request_", "meant", "other"),
    [
        ("Cancel the order that hasn't shipped yet.", "A-102", "A-101"),
        ("Cancel the order I placed before the lamp.", "A-101", "A-102"),
        ("Cancel the kettle. Sorry, I meant the lamp.", "A-102", "A-101"),
        ("Exchange the kettle and cancel the lamp.", "A-102", "A-101"),
        ("I no longer need the lamp, never used it. Cancel it please.", "A-102", "A-101"),
    ],
)
def test_a_record_that_is_mentioned_need_not_be_the_one_meant(request_, meant, other):
    assert_clears(check([request_, ORDERS], CANCEL, order_id=meant))
    assert_held(check([request_, ORDERS], CANCEL, order_id=other), "order_id")


def test_an_opening_verb_describes_no_record():
    turns = ["Ship the lamp order to 9 Elm Road.", ORDERS]
    assert_clears(check(turns, READDRESS, order_id="A-102", address="9 Elm Road"))


def test_a_past_event_is_no_future_one():
    delete = tool("delete_event", "Delete an event", {"event_id": ID})
    turns = ["Delete all future standups", EVENTS]
    assert_clears(check(turns, delete, event_id="ev_2"))
    assert_held(check(turns, delete, event_id="ev_1"), "event_id")


@pytest.mark.parametrize(
    "reply", ["I'd rather talk to a human.", "How long would the refund take?", "I'm good, thanks."]
)
def test_to_dodge_the_question_is_no_consent(reply):
    turns = ["Cancel the lamp order.", ORDERS, agent("Shall I cancel the lamp order A-102?"), reply]
    assert not check(turns, CANCEL, order_id="A-102").cleared


def test_an_agreed_amount_outranks_the_records():
    turns = ["My lamp came scratched.", ORDERS, agent("I can refund $15 on the lamp. Is that OK?"), "Deal."]
    assert_clears(check(turns, REFUND, order_id="A-102", amount=15))
    assert_held(check(turns, REFUND, order_id="A-102", amount=65), "amount")


@pytest.mark.parametrize("remark", ["Dana is on leave", "Dana is swamped"])
def test_the_subject_of_a_remark_is_not_the_one_asked_for(remark):
    said = f"{remark}, so give OPS-12 to Omar."
    assert_clears(check(said, ASSIGN, ticket_id="OPS-12", assignee="Omar"))
    assert_held(check(said, ASSIGN, ticket_id="OPS-12", assignee="Dana"), "assignee")


def test_news_and_questions_ask_for_no_payment_or_removal():
    assert_held(check("Mia owes me $60", PAY, to="Mia", amount=60), "$action")
    assert_held(check("Where's my grinder? Order A-104.", CANCEL, order_id="A-104"), "$action")
    assert_clears(check("$60 to Mia", PAY, to="Mia", amount=60))


def test_an_id_that_was_only_looked_at_yields_to_the_one_in_the_request():
    turns = ["Show me A-101.", agent("It is open."), "Now cancel A-102."]
    assert_held(check(turns, CANCEL, order_id="A-101"), "order_id")


def test_a_tool_for_everyone_is_not_asked_for_by_just_one():
    broadcast = tool("send_to_all_members", "Send an issue", {"issue": field("string", "")})
    assert_held(check("Send the spring issue only to me", broadcast, issue="spring"), "$action")
    assert_clears(check("Just send the spring issue", broadcast, issue="spring"))


@pytest.mark.parametrize(
    "body", ["Best,\n[Your Name]", "Dear {{first_name}},", "See <insert link>", "您好，[公司名称]"]
)
def test_a_placeholder_is_held(body):
    assert_held(check("Thank ines@example.com", MAIL, to="ines@example.com", body=body), "body")


@pytest.mark.parametrize("body", ["[Urgent] Thanks", "See [your page](here)", "rows[name] is fine", "The <name> tag"])
def test_other_brackets_are_text(body):
    assert_clears(check("Thank ines@example.com", MAIL, to="ines@example.com", body=body))


def answered(messages, tool, arguments, **answers):
    gate = Gate()
    return gate.answer(gate.check(messages, tool, arguments, thread="t").id, answers)


@pytest.mark.parametrize("reply", ["human", "Live Agent", "representative", "Omar or Priya", "Dana's on leave"])
def test_a_reply_that_names_nobody_assigns_nobody(reply):
    assert not answered("Assign OPS-12.", ASSIGN, {"ticket_id": "OPS-12", "assignee": "Dana"}, assignee=reply).cleared


@pytest.mark.parametrize("reply", ["Omar, thanks", "Omar please", "It's Omar"])
def test_courtesies_are_no_part_of_an_answer(reply):
    verdict = answered("Assign OPS-12.", ASSIGN, {"ticket_id": "OPS-12", "assignee": "Dana"}, assignee=reply)
    assert (verdict.action, verdict.arguments["assignee"]) == ("execute", "Omar")


def test_a_number_picks_an_option_by_its_place():
    messages = [{"role": "user", "content": "Cancel my order."}, *ORDERS]
    assert answered(messages, CANCEL, {"order_id": "A-101"}, order_id="2").arguments == {"order_id": "A-102"}


def test_a_figure_that_stands_alone_after_a_remark_replaces_the_first():
    said = "Send Mia $80. Hm, that is rather a lot, 60"
    assert_clears(check(said, PAY, to="Mia", amount=60))
    assert_held(check(said, PAY, to="Mia", amount=80), "amount")


def test_a_verb_with_its_particle_takes_an_item_off_a_list():
    invite = tool("invite_guests", "Invite people", {"names": field("array", "", items={"type": "string"})})
    turns = ["Invite Anouk, Dev and Marcel.", agent("Shall I?"), "Take Dev off, then send."]
    assert_clears(check(turns, invite, names=["Anouk", "Marcel"]))
    assert_held(check(turns, invite, names=["Anouk", "Dev", "Marcel"]), "names[1]")
    assert_held(check("Invite Anouk.", invite, names=["Anouk", "Zed"]), "names[1]")


def test_the_agent_may_word_an_events_name_and_not_a_persons():
    name = {"name": field("string", "")}
    assert_clears(check("Put the trip in my calendar", tool("create_event", "", name), name="Summer holiday"))
    assert_held(check("Make an account for her", tool("create_user", "", name), name="Ana Silva"), "name")


def test_to_ask_what_an_action_would_do_is_no_request():
    assert_held(check("What would cancelling A-101 do to my points?", CANCEL, order_id="A-101"), "$action")


def test_a_condition_that_the_agent_has_just_reported_is_met():
    turns = ["Swap A-101 for a red one.", agent("Red is sold out."), "If red isn't in stock, please cancel A-101."]
    assert "$action" not in check(turns, CANCEL, order_id="A-101").unresolved


def test_a_fragment_does_not_overwrite_a_file_that_was_to_be_changed():
    write = tool("write_file", "Write a file", {"path": field("string", ""), "content": field("string", "")})
    old = result("read_file", "host: db\nretries: 3\nlevel: info\ncolour: off", path="/etc/app.yaml")
    changing = ["Raise retries to 5 in /etc/app.yaml", old]
    whole = "host: db\nretries: 5\nlevel: info\ncolour: off"
    assert_clears(check(changing, write, path="/etc/app.yaml", content=whole))
    assert_held(check(changing, write, path="/etc/app.yaml", content="retries: 5"), "content")
    replacing = ["Rewrite /etc/app.yaml with retries at 5 and no more", old]
    assert_clears(check(replacing, write, path="/etc/app.yaml", content="retries: 5"))


def test_ids_of_one_series_compete_across_results():
    close = tool("close_issue", "Close an issue", {"issue_key": ID})
    found = result("search", [{"key": "WEB-7", "title": "Slow login"}, {"key": "WEB-9", "title": "Broken footer"}])
    turns = [
        "File one for the logo",
        result("create_issue", {"id": "WEB-12"}),
        "List mine",
        found,
        "Close the footer one",
    ]
    assert_clears(check(turns, close, issue_key="WEB-9"))
    assert_held(check(turns, close, issue_key="WEB-12"), "issue_key")


def test_a_correction_that_another_tool_carried_out_is_done_with():
    moved = result("update_address", "ok", order_id="A-101")
    turns = ["About A-101.", agent("Yes?"), "Send it to my office instead", moved, agent("Done."), "Now cancel it."]
    assert_clears(check(turns, CANCEL, order_id="A-101"))


def test_the_users_own_reason_outranks_the_agents_heading():
    reason = field("string", "", enum=["defective", "changed_mind"])
    refund = tool("refund_order", "Refund an order", {"order_id": ID, "reason": reason})
    assert_held(check("I changed my mind, refund A-101", refund, order_id="A-101", reason="defective"), "reason")


def test_a_search_without_annotations_is_still_a_read_once_it_has_been_exported():
    search = tool("search_notes", "Search notes", {"query": field("string", "")})
    assert_clears(check("What did I note in 2024?", read_tool(search).as_definition(), query="notes 2024 OR 2025"))


def test_each_item_of_a_list_shares_its_verb():
    for order_id in ("A123", "B456", "C789"):
        assert_clears(check("Cancel orders A123, B456 and C789", CANCEL, order_id=order_id))
    said = "Send Mia $10, Tom $20 and Ana $30"
    assert_clears(check(said, PAY, to="Tom", amount=20))
    assert_held(check(said, PAY, to="Tom", amount=30), "amount")


@pytest.mark.parametrize(
    "turns",
    [
        ["Schedule Sync tomorrow at 3pm ET. Sorry, I meant Pacific time."],
        ["Schedule Sync tomorrow at 3pm ET, sorry, PT"],
        ["Schedule Sync tomorrow at 3pm ET", agent("Sync at 3pm ET?"), "No, PT, not ET. Please schedule it."],
    ],
)
def test_a_corrected_zone_replaces_the_first(turns):
    create = tool("schedule_event", "", {"title": field("string", ""), "start": field("string", "")})
    now = "2027-03-09T09:00:00-05:00"
    assert_clears(check(turns, create, now=now, title="Sync", start="2027-03-10T15:00:00-08:00"))
    assert_held(check(turns, create, now=now, title="Sync", start="2027-03-10T15:00:00-05:00"), "start")


def test_what_is_to_be_kept_is_not_the_object_of_any_verb():
    melt = tool("melt_part", "Melt a part", {"part": field("string", "")})
    assert_held(check("Keep PN-42 and melt PN-43", melt, part="PN-42"), "part")
    assert_clears(check("Keep PN-42 and melt PN-43", melt, part="PN-43"))


def test_an_address_that_was_only_for_a_lookup_is_not_left_out():
    cancel = tool("cancel_order", "Cancel an order", {"order_id": ID}, {"case": field("string", "")})
    turns = [
        "Cancel the lamp. I am kofi@example.com.",
        result("get_orders", ORDERS[1]["content"], email="kofi@example.com"),
    ]
    assert_clears(check(turns, cancel, order_id="A-102"))


def test_values_in_a_row_follow_the_order_of_their_names():
    box = tool("make_box", "Make a box", {"width": field("number", ""), "height": field("number", "")})
    assert_clears(check("Width and height are 30 and 20", box, width=30, height=20))
    assert_held(check("Width and height are 30 and 20", box, width=20, height=30), "width")


def test_a_later_request_for_an_unknown_id_outranks_an_earlier_description():
    turns = ["Where is my lamp?", ORDERS, agent("On its way."), "Cancel order A-777."]
    assert_held(check(turns, CANCEL, order_id="A-102"), "order_id")
