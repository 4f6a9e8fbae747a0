"""Being mentioned is not enough: the value must be meant for its slot, and still hold."""

from evidence_stories import CANCEL, FLY, PAY, PAY_ZH, PURGE, TABLE, assert_clears, assert_held, check


def test_swapped_cities_conflict():
    verdict = check("Fly me from Oslo to Rome.", FLY, origin="Rome", destination="Oslo")
    assert_held(verdict, "origin", "conflicting", "Oslo")


def test_swapped_cities_conflict_in_chinese():
    verdict = check("订从北京到上海的机票", FLY, origin="上海", destination="北京")
    assert_held(verdict, "origin", "conflicting", "北京")


def test_the_origin_is_not_also_the_destination():
    verdict = check("Book a flight from Oslo.", FLY, origin="Oslo", destination="Oslo")
    assert_held(verdict, "destination")


def test_a_negated_value_is_held():
    verdict = check("Send $60 to Mia, not Tom.", PAY, to="Tom", amount=60)
    assert_held(verdict, "to")


def test_the_value_beside_a_negated_one_clears():
    verdict = check("Send $60 to Mia, not Tom.", PAY, to="Mia", amount=60)
    assert_clears(verdict, to="user")


def test_a_negated_value_is_held_in_chinese():
    verdict = check("别取消A-7731，取消B-2210", CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_a_value_to_keep_is_held():
    verdict = check("Cancel B-2210. A-7731 has to stay.", CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_a_value_merely_asked_about_is_held():
    verdict = check("What would happen if I cancelled A-7731?", CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_a_polite_question_is_a_request():
    verdict = check("Could you cancel A-7731?", CANCEL, order_id="A-7731")
    assert_clears(verdict, order_id="user")


def test_a_corrected_amount_is_superseded():
    turns = ["Send Mia $60.", "Actually, make it $80."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert_held(verdict, "amount", "superseded", 80)


def test_a_corrected_amount_is_superseded_in_chinese():
    turns = ["给小王转500元", "不对，改成800"]
    verdict = check(turns, PAY_ZH, to="小王", amount=500)
    assert_held(verdict, "amount", "superseded", 800)


def test_the_correction_clears():
    turns = ["Send Mia $60.", "Actually, make it $80."]
    verdict = check(turns, PAY, to="Mia", amount=80)
    assert_clears(verdict, amount="user")


def test_a_bare_correction_supersedes():
    turns = ["Send Mia $60.", "*80"]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert_held(verdict, "amount", "superseded")


def test_a_correction_by_difference_supersedes():
    turns = ["Send Mia $60.", "Add another ten."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert_held(verdict, "amount")


def test_a_corrected_name_is_superseded():
    turns = ["Send Mia $60.", "sorry, i meant tom"]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert_held(verdict, "to", "superseded")


def test_an_omitted_party_size_conflicts():
    verdict = check("A table for six at Blue Fig.", TABLE, restaurant="Blue Fig")
    assert_held(verdict, "party_size", "conflicting", 6)


def test_a_defaulted_party_size_conflicts_in_chinese():
    verdict = check("订全聚德，六个人", TABLE, restaurant="全聚德", party_size=2)
    assert_held(verdict, "party_size", "conflicting", 6)


def test_an_omitted_dry_run_conflicts():
    verdict = check("Delete /srv/old, dry run only.", PURGE, path="/srv/old")
    assert_held(verdict, "dry_run", "conflicting", True)
