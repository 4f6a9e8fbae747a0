import pytest

from askgate import Gate

GATE = Gate(
    policy={
        "facts": {
            "amount": {"type": "number", "description": "the loan amount in dollars", "zh": "贷款金额"},
            "income": {"type": "number", "description": "yearly income in dollars", "zh": "年收入"},
            "age": {"type": "number", "description": "the applicant's age", "zh": "年龄"},
            "changes": {"type": "number", "description": "the number of earlier changes", "zh": "已改签次数"},
            "departs_on": {"type": "date", "description": "the day the flight departs", "zh": "起飞日期"},
            "employed": {"type": "boolean", "description": "the applicant is employed", "zh": "在职"},
            "opened": {"type": "boolean", "description": "the box has been opened"},
            "note": {"type": "boolean", "options": {True: ["sick note", "医生证明"]}},
        },
        "clauses": [{"id": "adults", "rules": [{"require": {"fact": "age", "at_least": 18}}]}],
    }
)


def claims(*turns):
    messages = [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)]
    return {fact.name: str(fact.value) for fact in GATE.judge(messages, now="2027-03-10").facts if fact.claim}


@pytest.mark.parametrize("words", ["My income is $4,000 a month.", "My weekly income is $900.", "我月收入4000"])
def test_an_amount_for_another_period_is_not_the_fact(words):
    assert claims(words) == {}


def test_an_amount_for_the_facts_own_period_counts():
    assert claims("My income is $48,000 a year.") == {"income": "48000"}
    assert claims("My income is $48,000 and I fly every week.") == {"income": "48000"}


@pytest.mark.parametrize("words", ["My wife is employed.", "My brother is 30 years old.", "我老婆在职"])
def test_another_persons_state_is_not_the_applicants(words):
    assert claims(words) == {}


def test_what_another_person_did_to_a_thing_counts():
    assert claims("My son opened it.") == {"opened": "True"}


@pytest.mark.parametrize(
    "words", ["I want to change to the flight that departs on March 25.", "我想改签到3月25日起飞的航班"]
)
def test_the_date_of_a_replacement_is_not_that_of_the_booking(words):
    assert claims(words) == {}


@pytest.mark.parametrize("words", ["我明天去开医生证明", "I'm getting a sick note."])
def test_a_paper_still_to_be_fetched_is_not_supplied(words):
    assert claims(words) == {}


@pytest.mark.parametrize("words", ["I've never changed it.", "I have made no changes.", "我没改签过"])
def test_never_is_a_count_of_zero(words):
    assert claims(words) == {"changes": "0"}


def test_ages_and_loans_are_read_in_everyday_words():
    assert claims("I'm 34, and want to borrow $15,000.") == {"age": "34", "amount": "15000"}
    assert claims("Help.", "How old are you?", "17") == {"age": "17"}
    assert "age" not in claims("I'm 20 minutes away.")
