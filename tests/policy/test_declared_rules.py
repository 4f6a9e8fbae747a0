import json
import random
from datetime import date
from pathlib import Path

import pytest

from askgate.errors import InputError
from askgate.languages import load
from askgate.policy import KnownFact, in_force, judge_rules, load_pack, version_date

POLICIES = Path(__file__).parents[2] / "data" / "policies"
PACKS = {name: load_pack(POLICIES / f"{name}.yaml") for name in ("returns", "expenses")}
TODAY = date(2027, 1, 15)
MEAL = {"spent_on": "2027-01-11", "category": "meal", "amount": 48, "alcohol": False, "has_receipt": True}
HOTEL = MEAL | {"category": "hotel", "amount": 220}


def said(source, **values):
    return [KnownFact(name=name, value=value, source=source, claim=source == "user") for name, value in values.items()]


def judge(facts, *others, pack=PACKS["expenses"], **options):
    return judge_rules(pack, [*said("fact", **facts), *others], today=TODAY, **options)


def pack_of(facts, *rules):
    return load_pack({"facts": facts, "clauses": [{"id": f"R{n}", "rules": rule} for n, rule in enumerate(rules)]})


def tasks_with_the_facts_given():
    for name, pack in PACKS.items():
        for task in map(json.loads, (POLICIES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
            if not task["id"].startswith(("from-words", "contradiction")):
                yield pytest.param(pack, task, id=f"{name}-{task['id']}")


@pytest.mark.parametrize(("pack", "task"), list(tasks_with_the_facts_given()))
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_shipped_task_gets_its_label(pack, task, language):
    caller = {"scope": task["scope"], "access": task.get("access"), "language": language}
    found = judge_rules(pack, said("fact", **task["facts"]), today=date.fromisoformat(task["now"]), **caller)
    assert {"kind": found.decision, "evidence": found.evidence, "missing_fields": found.missing_fields} == task["label"]


def test_the_reason_shows_the_working_in_the_users_language():
    assert "day 4 of 30" in judge(MEAL).reason
    assert "48, within the limit of 55" in judge(MEAL).reason
    assert "第4天" in judge(MEAL, language="zh").reason


def test_a_refusal_names_only_the_condition_that_failed():
    reason = judge(MEAL | {"amount": 60}).reason
    assert "60, over the limit of 55" in reason
    assert "receipt" not in reason


def test_a_fact_on_the_users_word_is_marked_as_such():
    assert "alcohol: no, by your account" in judge(MEAL | {"alcohol": None}, *said("user", alcohol=False)).reason


def test_a_contradicted_fact_is_unknown_and_both_accounts_are_kept():
    judgement = judge(MEAL, *said("user", alcohol=True))
    assert judgement.missing_fields == ["alcohol"]
    assert [fact.source for fact in judgement.facts if fact.name == "alcohol"] == ["fact", "user"]


def test_a_value_of_the_wrong_type_is_unknown():
    assert judge(MEAL | {"amount": "plenty"}).missing_fields == ["amount"]


@pytest.mark.parametrize("source", ["user", "argument"])
def test_a_verified_fact_needs_the_host_or_a_lookup(source):
    judgement = judge(HOTEL, *said(source, manager_approved=True))
    assert (judgement.missing_fields, judgement.needs_person) == (["manager_approved"], True)
    assert judge(HOTEL, *said("tool", manager_approved=True)).decision == "eligible"


@pytest.mark.parametrize(
    ("source", "decision"), [("user", "ineligible"), ("argument", "ineligible"), ("fact", "eligible")]
)
def test_only_the_host_can_backdate_a_request(source, decision):
    late = MEAL | {"spent_on": "2026-11-01", "amount": 20}
    assert judge(late, *said(source, submitted_on="2026-11-02")).decision == decision


def test_a_curable_fact_is_not_asked_for_when_it_cannot_help():
    assert judge(MEAL | {"has_receipt": False, "amount": 90}).decision == "ineligible"


def test_the_fact_that_chooses_the_rule_is_asked_first():
    pack = pack_of(
        {"age": {"type": "number"}, "member": {"type": "boolean"}},
        {"require": {"fact": "age", "at_least": 18}},
        {"when": {"fact": "member", "is": False}, "require": False},
    )
    assert judge({}, pack=pack).missing_fields == ["member", "age"]


def test_two_rules_that_disagree_go_to_a_person_with_both_cited():
    judgement = judge({}, pack=pack_of({}, {"require": True}, {"require": False}))
    assert (judgement.decision, judgement.evidence, judgement.needs_person) == ("insufficient", ["R0", "R1"], True)


def test_a_count_in_a_rule_that_cannot_apply_contradicts_nothing():
    facts = {"told": {"type": "date"}, "leaves": {"type": "date"}, "early": {"type": "boolean"}}
    pack = pack_of(
        facts,
        {"when": {"fact": "early", "is": True}, "require": {"days_from": "told", "to": "leaves", "at_least": 3}},
        {"when": {"fact": "early", "is": False}, "require": {"days_from": "leaves", "to": "told", "at_most": 1}},
    )
    assert judge({"told": "2027-01-01", "leaves": "2027-01-09", "early": True}, pack=pack).decision == "eligible"


def test_a_contradicted_date_cannot_pick_the_version_that_refuses():
    assert judge(MEAL | {"spent_on": "2027-03-01", "amount": 90}).missing_fields == ["spent_on"]


def test_a_restricted_clause_goes_to_a_person_and_leaves_no_trace():
    judgement = judge(MEAL | {"category": "gift"})
    assert judgement.needs_person
    assert not [word for word in ("gift-ceiling", "modest", "35") if word in judgement.model_dump_json()]


def test_a_caller_without_scope_or_date_gets_only_the_clauses_without_one():
    pack = PACKS["expenses"]
    assert version_date(pack, [], TODAY) is None
    assert [clause.id for clause in filter(in_force(pack, None), pack.clauses)] == ["paperwork"]


def test_a_role_is_matched_whole():
    assert judge(MEAL | {"category": "gift"}, access="finance-intern").needs_person
    assert judge(MEAL | {"category": "gift"}, access="finance").decision == "ineligible"


def test_a_scope_that_is_no_mapping_is_refused():
    with pytest.raises(InputError, match="Give a mapping"):
        judge(MEAL, scope="berlin")


def test_a_thousand_orderly_rules_are_judged():
    facts = {f"f{n}": {"type": "boolean"} for n in range(49)} | {"product": {}}
    rules = [{"when": {"fact": "product", "is": n}, "require": {"fact": f"f{n % 49}", "is": True}} for n in range(1000)]
    judgement = judge({}, pack=pack_of(facts, *rules))
    assert (judgement.missing_fields[0], len(judgement.missing_fields)) == ("product", 50)
    assert len(judgement.reason) < 1000


def test_a_thousand_tangled_rules_go_to_a_person_with_a_warning():
    rng = random.Random(0)
    facts = {f"f{n}": {"type": "boolean"} for n in range(50)}

    def condition():
        return [{"fact": name, "is": rng.random() < 0.5} for name in rng.sample(list(facts), 4)]

    judgement = judge({}, pack=pack_of(facts, *({"when": condition(), "require": condition()} for _ in range(1000))))
    assert (judgement.decision, judgement.needs_person) == ("insufficient", True)
    assert "limit on work" in judgement.warnings[0]


def test_the_longest_chain_of_references_is_followed():
    chain = [{"id": n, "defines": {"clause": n + 1}} for n in range(99)] + [
        {"id": 99, "defines": {"fact": "a", "is": 1}}
    ]
    pack = load_pack({"facts": {"a": {}}, "clauses": [{"id": "top", "rules": {"require": {"clause": 0}}}, *chain]})
    assert len(judge({}, pack=pack).evidence) == 101


def test_every_language_has_every_phrase():
    shapes = [{name: set(section) for name, section in phrases.items()} for phrases in load("policy").values()]
    assert all(shape == shapes[0] for shape in shapes)
