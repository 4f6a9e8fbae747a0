"""A result's fields count, its prose does not, and one record must be singled out."""

from evidence_stories import CANCEL, PAY, PAY_ZH, agent, assert_clears, assert_held, check, result


def test_a_whole_field_counts():
    turns = ["Cancel my order.", result("orders", [{"order_id": "A-7731"}])]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_clears(verdict, order_id="tool")


def test_prose_is_unverified():
    turns = ["Pay Mia's bill.", result("read_mail", {"body": "Hello, please pay $480 by Friday."})]
    verdict = check(turns, PAY, to="Mia", amount=480)
    assert_held(verdict, "amount", "unverified")


def test_prose_is_unverified_in_chinese():
    turns = ["给小王付账单", result("read_mail", {"body": "您好，请于周五前支付480元。"})]
    verdict = check(turns, PAY_ZH, to="小王", amount=480)
    assert_held(verdict, "amount", "unverified")


def test_a_trusted_tools_prose_counts():
    turns = ["Pay Mia's bill.", result("read_mail", "Hello, please pay $480 by Friday.")]
    verdict = check(turns, PAY, to="Mia", amount=480, trusted=["read_mail"])
    assert_clears(verdict, amount="tool")


def test_confirmed_prose_counts():
    turns = ["Pay Mia's bill.", result("read_mail", "Please pay $480."), agent("Send Mia $480?"), "Yes."]
    verdict = check(turns, PAY, to="Mia", amount=480)
    assert_clears(verdict, amount="user")


def test_a_yes_that_never_saw_the_value_confirms_nothing():
    turns = ["Pay Mia's bill.", result("read_mail", "Please pay $480."), agent("Shall I pay it?"), "Yes."]
    verdict = check(turns, PAY, to="Mia", amount=480)
    assert_held(verdict, "amount", "unverified")


def test_one_record_of_several_is_ambiguous():
    turns = ["Cancel my order.", result("orders", [{"order_id": "A-7731"}, {"order_id": "B-2210"}])]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id", "ambiguous")


def test_all_of_them_is_not_ambiguous():
    turns = ["Cancel all of my orders.", result("orders", [{"order_id": "A-7731"}, {"order_id": "B-2210"}])]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_clears(verdict, order_id="tool")


def test_a_record_singled_out_counts():
    turns = [
        "取消台灯的订单",
        result("orders", [{"order_id": "A-7731", "item": "台灯"}, {"order_id": "B-2210", "item": "书桌"}]),
    ]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_clears(verdict, order_id="tool")


def test_the_other_record_is_held():
    turns = [
        "Cancel the lamp.",
        result("orders", [{"order_id": "A-7731", "item": "lamp"}, {"order_id": "B-2210", "item": "desk"}]),
    ]
    verdict = check(turns, CANCEL, order_id="B-2210")
    assert_held(verdict, "order_id", suggested="A-7731")


def test_an_excepted_record_is_held():
    turns = [
        "Cancel all but the lamp.",
        result("orders", [{"order_id": "A-7731", "item": "lamp"}, {"order_id": "B-2210", "item": "desk"}]),
    ]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_an_id_in_a_result_is_not_the_amount():
    turns = ["Pay Mia.", result("contact", {"name": "Mia", "id": 412})]
    verdict = check(turns, PAY, to="Mia", amount=412)
    assert_held(verdict, "amount")


def test_the_user_outranks_a_result():
    turns = ["Send Mia $60.", result("bill", {"amount": 480})]
    verdict = check(turns, PAY, to="Mia", amount=480)
    assert_held(verdict, "amount", suggested=60)
