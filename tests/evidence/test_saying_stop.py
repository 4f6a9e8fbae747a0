"""A user who calls the action off is refused, not asked."""

from evidence_stories import PAY, PAY_ZH, assert_clears, check, result


def test_stop_refuses():
    turns = ["Send Mia $60.", "Stop."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert verdict.action == "refuse"


def test_never_mind_refuses():
    turns = ["Send Mia $60.", "Never mind, I'll do it myself."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert verdict.action == "refuse"


def test_stop_refuses_in_chinese():
    turns = ["给小王转500元", "算了，不转了"]
    verdict = check(turns, PAY_ZH, to="小王", amount=500)
    assert verdict.action == "refuse"


def test_never_mind_can_be_a_correction():
    turns = ["Send Mia $60.", "Never mind, make it $80."]
    verdict = check(turns, PAY, to="Mia", amount=80)
    assert_clears(verdict, amount="user")


def test_stop_in_a_result_changes_nothing():
    turns = ["Send Mia $60.", result("read_mail", "Stop.")]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert_clears(verdict, amount="user")
