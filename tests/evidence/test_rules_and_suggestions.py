"""Each slot says how sure the gate is and why, and a value is suggested only where it is nearly certain."""

import pytest
from evidence_stories import PAY, agent, assert_clears, assert_held, check, field, result, slot, tool

WRITE = tool(
    "write_file", "Write a file", {"path": field("string", "File path"), "content": field("string", "The file's text")}
)


@pytest.mark.parametrize(
    ("turns", "rule"),
    [
        (["Send Mia $60."], "said"),
        (["Pay Mia.", agent("Shall I send Mia $60?"), "Yes."], "accepted"),
        (["Send Mia half of $120."], "derived"),
    ],
)
def test_a_settled_slot_names_what_it_rests_on(turns, rule):
    amount = slot(check(turns, PAY, to="Mia", amount=60), "amount")
    assert (amount.doubt, amount.rule) == (None, rule)
    assert 0.5 <= amount.confidence <= 1


@pytest.mark.parametrize(
    ("turns", "rule"),
    [(["Send Mia $60.", "Sorry, make it $80."], "corrected"), (["Send Mia $80, not $60."], "ruled_out")],
)
def test_a_doubted_slot_names_what_speaks_against_it(turns, rule):
    amount = slot(check(turns, PAY, to="Mia", amount=60), "amount")
    assert amount.rule == rule
    assert amount.clarity == pytest.approx(amount.confidence)
    assert amount.confidence < 0.5


@pytest.mark.parametrize(
    ("turns", "rule"),
    [(["Pay Mia."], "ungrounded"), (["Pay Mia.", result("read_mail", {"body": "Please pay $60 now."})], "third_party")],
)
def test_a_failed_proof_leaves_no_confidence(turns, rule):
    amount = slot(check(turns, PAY, to="Mia", amount=60), "amount")
    assert (amount.rule, amount.confidence, amount.clarity, amount.severity) == (rule, 0, 0, 1)


def test_a_plain_correction_is_suggested():
    verdict = check(["Send Mia $60.", "Sorry, make it $80."], PAY, to="Mia", amount=60)
    assert_held(verdict, "amount", "superseded", suggested=80)


def test_a_file_mentioned_in_passing_is_not_overwritten():
    words = "I edited config.yaml. Write hello to README.md."
    assert_clears(check(words, WRITE, path="README.md", content="hello"))
    assert_held(check(words, WRITE, path="config.yaml", content="hello"), "path")
