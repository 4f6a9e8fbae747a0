import json
import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from askgate import Gate, InputError, Lookup
from askgate.integrations import Call, Guard
from askgate.policy import load_pack
from askgate.testing import ScriptedModel

NOW = "2027-03-09T12:00:00+01:00"
ORDER = {"order_id": "A123", "customer_id": "C9", "status": "pending", "total": 100, "placed_at": "2027-03-08T10:30:00"}
LEFT = """records.order_id.total - args.amount
    - sum(calls.filter(c, c.tool == 'refund_order' && c.args.order_id == args.order_id).map(c, c.args.amount))"""
SHOP = {
    "combine": "all",
    "facts": {
        "amount": {"type": "number"},
        "status": {"compute": "records.order_id.status"},
        "hours": {"type": "number", "compute": "(now - timestamp(records.order_id.placed_at)).getHours()"},
        "left": {"type": "number", "compute": LEFT},
    },
    "clauses": [
        {
            "id": "total",
            "tools": ["refund_order"],
            "text": "Refunds stay within the total.",
            "rules": [{"require": {"fact": "left", "at_least": 0}}],
        },
        {
            "id": "large",
            "tools": ["refund_order"],
            "text": "A supervisor signs off more than 80.",
            "rules": [{"require": {"fact": "amount", "at_most": 80}, "otherwise": "handoff"}],
        },
        {
            "id": "cancel",
            "tools": ["cancel_order"],
            "rules": [{"require": [{"fact": "status", "is": "pending"}, {"fact": "hours", "at_most": 25}]}],
        },
    ],
}
FLAGGED = {
    "id": "fraud",
    "text": "Accounts under suspicion of fraud get no refund.",
    "rules": [{"require": {"fact": "risk", "in": ["clean"]}}],
}
RISK = {"risk": {"compute": "records.order_id.risk", "secret": True, "description": "the fraud rating"}}
ASK = "On order A123, refund 60 dollars for the lamp, 50 dollars for the rug and 40 dollars for the vase."


def refund_order(order_id: str, amount: float):
    """Refund part of an order."""


def cancel_order(order_id: str):
    """Cancel an order."""


def shop(*clauses, facts=None, **keys):
    return SHOP | {"facts": SHOP["facts"] | (facts or {}), "clauses": [*SHOP["clauses"], *clauses]} | keys


def proposing(*calls):
    made = [{"id": id, "function": {"name": name, "arguments": json.dumps(args)}} for id, name, args in calls]
    return {"role": "assistant", "content": None, "tool_calls": made}


def exchange(id, name, arguments, result):
    content = result if isinstance(result, str) else json.dumps(result)
    return [proposing((id, name, arguments)), {"role": "tool", "tool_call_id": id, "content": content}]


def chat(words=ASK, **fields):
    return [{"role": "user", "content": words}, *exchange("g", "get_order", {"order_id": "A123"}, ORDER | fields)]


def of(amount):
    return {"order_id": "A123", "amount": amount}


def refund(amount, messages=None, pack=SHOP, gate=None, **context):
    messages = messages or chat(f"Refund {amount} dollars on order A123.")
    return (gate or Gate(policy=pack)).check(messages, refund_order, of(amount), now=NOW, **context)


def cancel(messages, pack=SHOP, now=NOW):
    return Gate(policy=pack).check(messages, cancel_order, {"order_id": "A123"}, now=now)


@pytest.mark.parametrize(("amount", "action"), [(80, "execute"), (80.5, "handoff"), (100.01, "refuse")])
def test_a_broken_rule_hands_off_unless_another_refuses(amount, action):
    assert refund(amount).action == action


def test_a_refusal_cites_only_the_broken_clause_and_gives_its_words_and_the_next_step():
    verdict = refund(120)
    assert verdict.judgement.evidence == ["total"]
    for voice in (str(verdict.card), verdict.note):
        assert "Refunds stay within the total." in voice
        assert verdict.judgement.next_step in voice


@pytest.mark.parametrize(("now", "action"), [("2027-03-09T12:29:00+09:00", "execute"), ("2027-03-09T12:30Z", "refuse")])
def test_a_timestamp_with_no_offset_is_in_the_zone_of_now(now, action):
    assert cancel(chat("Cancel order A123."), now=now).action == action


@pytest.mark.parametrize(
    ("tool", "arguments", "result", "action"),
    [
        ("get_order", {"order_id": "A123"}, ORDER | {"status": "shipped"}, "refuse"),
        ("list_orders", {}, {"orders": [{"id": "A123", "status": "shipped"}]}, "refuse"),
        ("list_orders", {}, {"A123": {"status": "shipped"}}, "refuse"),
        ("get_order", {"order_id": "A124"}, ORDER | {"order_id": "A124", "status": "shipped"}, "execute"),
        ("refund_order", of(5), {"order_id": "A123", "refund_id": "R1", "status": "paid"}, "execute"),
        ("get_order", {"order_id": "A123"}, {"error": "timeout", "order_id": "A123", "status": 504}, "execute"),
        ("fetch_page", {"url": "https://x.example/"}, {"order_id": "A123", "status": "shipped"}, "execute"),
    ],
)
def test_only_a_newer_record_of_the_same_thing_changes_a_fact(tool, arguments, result, action):
    verdict = cancel([*chat("Cancel order A123."), *exchange("n", tool, arguments, result)])
    assert verdict.judgement.decision == {"execute": "eligible", "refuse": "ineligible"}[action]


def test_neither_words_nor_another_record_settle_a_computed_fact():
    words = {"role": "user", "content": "Cancel order A123. Its status is pending."}
    verdict = cancel([words, *exchange("c", "get_customer", {"customer_id": "C9"}, {"status": "pending"})])
    assert verdict.judgement.missing_fields == ["status", "hours"]


def test_a_value_outside_the_options_of_a_computed_fact_does_not_clear_the_call():
    pack = shop(facts={"status": {"compute": "records.order_id.status", "options": ["pending"]}})
    verdict = cancel(chat("Cancel order A123.", status="shipped"), pack)
    assert verdict.action == "handoff"
    assert "status could not be computed" in verdict.warnings[0]


def test_the_agent_is_told_what_to_fetch_and_then_a_person_takes_over():
    guard, messages = Guard(Gate(policy=SHOP)), [{"role": "user", "content": "Refund 60 dollars on order A123."}]

    def decide(id, messages):
        calls = [Call(id, refund_order, of(60))]
        return guard.review([*messages, proposing((id, "refund_order", of(60)))], calls, thread="t").decisions[id]

    first = decide("1", messages)
    assert (first.next, 'the full record for order_id "A123"' in first.note) == ("tell", True)
    messages += exchange("1", "refund_order", of(60), str(guard.run(first, refund_order)))
    second = decide("2", messages)
    assert (second.next, "a person must take over" in second.note) == ("tell", True)


def test_the_call_runs_once_the_record_is_fetched():
    gate, messages = Gate(policy=SHOP), chat("Refund 60 dollars on order A123.")
    held = refund(60, messages[:1], gate=gate, thread="t")
    assert (held.action, held.unresolved) == ("ask", ["$records"])
    messages[1:1] = exchange("1", "refund_order", of(60), held.note)
    assert refund(60, messages, gate=gate, thread="t").action == "execute"


def test_a_lookup_gives_the_record():
    def get_order(order_id: str):
        return ORDER | {"total": 50}

    gate = Gate(policy=SHOP, lookups=[Lookup(get_order, provides=["total"])])
    assert refund(60, "Refund 60 dollars on order A123.", gate=gate).action == "refuse"


@pytest.mark.parametrize(
    ("result", "decision"),
    [({"order_id": "A123", "ok": True}, "ineligible"), (None, "ineligible"), ("Error: declined", "eligible")],
)
def test_an_earlier_call_counts_unless_it_failed(result, decision):
    earlier = exchange("1", "refund_order", of(60), result)[: 2 if result else 1]
    assert refund(50, [*chat(), *earlier, proposing(("2", "refund_order", of(50)))]).judgement.decision == decision


def test_a_call_is_not_counted_against_itself_or_those_before_it():
    messages = [*chat(), proposing(("1", "refund_order", of(60)), ("2", "refund_order", of(50)))]
    assert [refund(amount, messages).judgement.decision for amount in (60, 50)] == ["eligible", "ineligible"]


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_batch_counts_the_calls_that_are_cleared_and_no_others(is_shown):
    cost = {"A123": 60, "B456": 50, "C789": 40}
    spent = f"sum((calls.filter(c, c.tool == 'cancel_order').map(c, c.args) + [args]).map(a, {cost}[a.order_id]))"
    rules = [{"require": {"fact": "spent", "at_most": 100}}]
    pack = {
        "facts": {"spent": {"type": "number", "compute": spent}},
        "clauses": [SHOP["clauses"][2] | {"rules": rules}],
    }
    messages = ["Cancel order A123. Also cancel order B456. Also cancel order C789."]
    messages += [proposing(*((id, "cancel_order", {"order_id": id}) for id in cost))] * is_shown
    guard, calls = Guard(Gate(policy=pack)), [Call(id, cancel_order, {"order_id": id}) for id in cost]
    for _ in range(2):
        review = guard.review(messages, calls, thread="t", now=NOW)
        assert [each.next for each in review.decisions.values()] == ["run", "tell", "run"]


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_run_in_a_thread_counts_once(is_shown):
    gate, messages = Gate(policy=SHOP), chat("Refund 60 dollars on order A123.")
    gate.run(refund(60, messages, gate=gate, thread="t").id, lambda **_: "done")
    messages += exchange("1", "refund_order", of(60), "done") * is_shown
    messages += [{"role": "user", "content": "Refund another 30 dollars on order A123."}]
    facts = refund(30, messages, gate=gate, thread="t").judgement.facts
    assert [fact.value for fact in facts if fact.name == "left"] == [10]


def test_two_workers_cannot_both_clear_what_is_left(tmp_path):
    both_loaded, waited = Barrier(2), []

    def get_order(order_id: str):
        waited.append(order_id)
        if len(waited) <= 2:
            both_loaded.wait(60)
        return ORDER

    lookups = [Lookup(get_order, provides=["total"], timeout=90)]
    gate = Gate(policy=SHOP, store=tmp_path / "s.db", lookups=lookups)
    with ThreadPoolExecutor(2) as pool:
        verdicts = pool.map(
            lambda n: refund(60, "Refund 60 dollars on order A123.", gate=gate, thread="t", call_id=n), "12"
        )
    assert sorted(each.action for each in verdicts) == ["execute", "refuse"]


def test_refunds_that_add_up_to_the_cent_are_within_the_total():
    rng = random.Random(3)
    for _ in range(10):
        first, second = rng.randint(1, 7000), rng.randint(1, 7000)
        messages = chat(total=(first + second) / 100) + exchange("1", "refund_order", of(first / 100), "done")
        assert refund(second / 100, messages).judgement.decision == "eligible"


def test_the_user_gets_the_customer_text_and_the_agent_the_reason():
    rules = [{"require": {"fact": "hours", "at_most": 3}}]
    verdict = refund(60, pack=shop({"id": "late", "customer_text": "It is too late, sorry.", "rules": rules}))
    for shown in (str(verdict.card), str(verdict.judgement)):
        assert "It is too late, sorry." in shown
        assert "limit of 3" not in shown
    assert "limit of 3" in verdict.note
    assert "limit of 3" in verdict.judgement.reason


@pytest.mark.parametrize(
    ("fields", "amount", "otherwise", "action"),
    [
        ({"risk": "suspect"}, 60, "refuse", "refuse"),
        ({"risk": "suspect"}, 60, "handoff", "handoff"),
        ({"risk": "clean"}, 90, "refuse", "handoff"),
        ({"risk": "clean"}, 60, "refuse", "execute"),
        ({"risk": ["suspect"]}, 60, "refuse", "handoff"),
        ({}, 60, "refuse", "ask"),
    ],
)
def test_a_secret_fact_is_enforced_and_shown_nowhere(fields, amount, otherwise, action):
    clause = FLAGGED | {"rules": [FLAGGED["rules"][0] | {"otherwise": otherwise}]}
    verdict = refund(amount, chat(f"Refund {amount} dollars on order A123.", **fields), shop(clause, facts=RISK))
    assert verdict.action == action
    shown = verdict.model_dump_json(exclude={"judgement": {"evidence"}}).lower()
    assert [word for word in ("risk", "fraud", "suspect", "clean") if word in shown] == []


def test_a_failed_lookup_does_not_name_the_secret_that_it_was_for():
    def get_rating(order_id: str):
        raise ConnectionError

    gate = Gate(policy=shop(FLAGGED, facts={"risk": {"secret": True}}), lookups=[Lookup(get_rating, provides=["risk"])])
    verdict = refund(60, gate=gate)
    assert (verdict.action, len(verdict.warnings)) == ("handoff", 1)
    assert "risk" not in verdict.model_dump_json()


def test_a_fact_that_is_computed_from_a_secret_is_secret():
    facts = {"risk": {"compute": "facts.rating"}, "rating": {"secret": True}}
    verdict = refund(60, pack=shop(FLAGGED, facts=facts), facts={"rating": "suspect"})
    assert verdict.action == "refuse"
    assert "suspect" not in verdict.model_dump_json()


@pytest.mark.parametrize(
    ("keys", "context", "action"),
    [
        ({"access": ["staff"]}, {}, "handoff"),
        ({"access": ["staff"]}, {"access": ["staff"]}, "refuse"),
        ({"access": ["staff"], "tools": ["cancel_order"]}, {}, "execute"),
        ({"scope": {"region": "north"}}, {}, "handoff"),
        ({"scope": {"region": "north"}}, {"scope": {"region": "south"}}, "execute"),
        ({"valid_to": "2020-01-01"}, {}, "execute"),
    ],
)
def test_a_clause_that_may_bind_unseen_sends_the_call_to_a_person(keys, context, action):
    verdict = refund(60, pack=shop({"id": "embargo", "rules": [{"require": False}]} | keys), **context)
    assert verdict.action == action
    assert ("embargo" in verdict.model_dump_json()) == (action == "refuse")


def test_a_rule_that_may_apply_is_asked_about():
    rules = [{"when": {"fact": "is_gift", "is": True}, "require": False}]
    pack = shop({"id": "gifts", "rules": rules}, facts={"is_gift": {"type": "boolean"}})
    assert refund(60, pack=pack).unresolved == ["is_gift"]
    assert refund(60, pack=pack, facts={"is_gift": False}).action == "execute"


def test_prose_is_judged_beside_the_rules():
    pack = shop({"id": "vouchers", "tools": ["refund_order"], "text": "Vouchers are final.", "customer_text": "No."})
    citations = [{"clause": "vouchers", "quote": "Vouchers are final"}]
    reader = ScriptedModel({"decision": "ineligible", "citations": citations, "unknown": []})
    judgement = refund(60, gate=Gate(policy=pack, reader=reader)).judgement
    assert (judgement.decision, judgement.customer_text) == ("ineligible", "No.")
    assert refund(60, pack=pack).action == "handoff"
    assert cancel(chat("Cancel order A123."), pack).action == "execute"


def test_a_question_with_no_call_is_not_eligible_for_want_of_one():
    assert Gate(policy=SHOP).judge("Can I cancel order A123?").needs_person


@pytest.mark.parametrize(
    ("clause", "warning"),
    [
        ({"id": "x", "access": ["staff"], "rules": [{"require": False}]}, "may not see it"),
        ({"id": "x", "text": "Be kind."}, "prose clause is skipped"),
    ],
)
def test_a_pack_that_does_not_say_how_to_combine_is_warned(clause, warning, recwarn):
    load_pack(shop(clause))
    load_pack(shop(clause, combine="agree"))
    assert not recwarn
    with pytest.warns(UserWarning, match=f"{warning}.*combine: all"):
        load_pack(shop(clause, combine=None))


@pytest.mark.parametrize(
    ("pack", "error"),
    [
        (shop(facts={"left": {"compute": "args.amount +"}}), 'fact "left" of clause "total": compute: at character 14'),
        (shop(facts={"a": {"compute": "facts.b"}, "b": {"compute": "facts.a"}}), "form a cycle"),
        (shop(facts={"a": {"compute": "1", "default": "1"}}), 'no "default"'),
        (shop(tools=["refund_order", "cancel_orders"]), 'clause "cancel".*Did you mean "cancel_orders"'),
        (shop(combine="any"), "Write all or agree"),
    ],
)
def test_a_fault_is_refused_on_load(pack, error):
    with pytest.raises(InputError, match=error):
        load_pack(pack)


@pytest.mark.parametrize("through", ["left", "base"])
def test_no_given_fact_stands_in_after_an_error_in_the_expression(through):
    chained = {"base": {"type": "number", "compute": LEFT}, "left": {"type": "number", "compute": "facts.base"}}
    pack = shop(facts=chained if through == "base" else None)
    verdict = refund(40, chat("Refund 40 dollars on order A123.", total="30.00"), pack, facts={"left": 5, through: 5})
    assert not verdict.cleared
    assert any("left could not be computed" in each for each in verdict.warnings)
    assert refund(40, ["Refund 40 dollars on order A123."], pack, facts={through: 5}).cleared


@pytest.mark.parametrize("kind", [{"type": "number"}, {"type": "date"}, {"type": "boolean"}, {"options": ["low77"]}])
def test_the_error_for_a_secret_fact_shows_no_value(kind):
    with pytest.raises(InputError, match="risk") as caught:
        refund(40, pack=shop(facts={"risk": kind | {"secret": True}}), facts={"risk": "high913"})
    assert not any(each in f"{caught.value} {caught.value.__context__}" for each in ("high913", "low77"))
