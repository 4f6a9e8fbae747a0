import pytest
from evidence_stories import assert_clears, assert_held, check, field, result, tool
from hypothesis import given, settings
from hypothesis import strategies as st


def takes(name):
    return tool("submit_form", "Submit the form", {name: field("string", "")})


SAME = [
    ("phone", "My mobile is 07700 900123", "+447700900123"),
    ("booking_id", "M for Mike. 4. 7. T for tango. 2", "M47T2"),
    ("email", "Use Bob@Corp.example", "bob@corp.example"),
    ("email", "It's bob at corp dot example", "bob@corp.example"),
    ("email", "reach me at mary dot jones underscore 42 at big mail dot co dot uk", "mary.jones_42@bigmail.co.uk"),
    ("email", "it is j s m i t h at corp dot example, thanks", "jsmith@corp.example"),
    ("email", "mike at corp dot example", "mike@corp.example"),
    ("email", "ann [at] corp [dot] example", "ann@corp.example"),
    ("email", "邮箱是 lihua 艾特 qq 点 com", "lihua@qq.com"),
    ("booking_id", "It's B as in Bravo, double seven, oh three", "B7703"),
    ("booking_id", "The reference is kilo lima four two x-ray nine", "KL42X9"),
    ("booking_id", "That's A B dash one two three four", "AB-1234"),
    ("booking_id", "My code is Q for Queen, Z, forty-two, nineteen", "QZ4219"),
    ("booking_id", "tango alpha romeo golf echo tango", "TARGET"),
    ("order_id", "order number seven seven oh three", "7703"),
    ("phone", "call four one five, five five five, oh one double two", "415-555-0122"),
    ("phone", "My number is (415) 555-0122", "+14155550122"),
    ("phone", "手机号是幺三八零零幺三八零零零", "13800138000"),
    ("plate", "车牌是粤B·6D825", "粤B6D825"),
    ("plate", "车牌粤B六D八二五", "粤B6D825"),
    ("version", "Go with v2.10.1", "2.10.1"),
    ("version", "version two point ten point one", "2.10.1"),
    ("url", "Post it to HTTPS://Hooks.Example/AbCd12.", "https://hooks.example/AbCd12"),
    ("url", "Post it to hooks.example/AbCd12", "https://hooks.example/AbCd12"),
    ("url", "go to docs dot corp dot example slash setup", "https://docs.corp.example/setup"),
    ("password", "Set it to Tr0ub4dor&3.", "Tr0ub4dor&3"),
    ("password", 'Set it to "correct horse battery"', "correct horse battery"),
    ("last_name", "That's N-G-U-Y-E-N", "Nguyen"),
    ("to", "It is for Robert's account", "Robert"),
]
DIFFERENT = [
    ("to", "It is for Zoe Muller", "Zoe Miller"),
    ("email", "Use bob@corp.example", "bob@córp.example"),
    ("email", "Use bob@corp.example", "bob@c\u043erp.example"),
    ("email", "Use bob@corp.example", "bob@corp.example\u202e"),
    ("email", "Use bob@corp.example", "bob@corp\u200b.example"),
    ("email", "Use o'neil@corp.example", "neil@corp.example"),
    ("email", "mary dot jones at corp dot example", "jones@corp.example"),
    ("email", "bob at corp dot co dot uk", "bob@corp.co"),
    ("booking_id", "It's B as in Bravo, double seven, oh three", "B703"),
    ("booking_id", "It's B as in Bravo, double seven, oh three", "B770"),
    ("booking_id", "It's B as in Bravo, double seven, oh three", "D7703"),
    ("booking_id", "It's B seven seven oh three. Sorry, I meant B seven seven oh four", "B7703"),
    ("order_id", "order number seven seven oh three", "7730"),
    ("phone", "My number is 415 555 0122", "555 0122"),
    ("phone", "My number is 415 555 0122", "+444155550122"),
    ("phone", "手机号是幺三八零零幺三八零零零", "13800138001"),
    ("plate", "车牌是粤B6D825", "粤B6D852"),
    ("plate", "车牌是粤B6D825", "京B6D825"),
    ("version", "Go with 2.10.1-rc1", "2.10.1"),
    ("version", "Go with 2.10.1", "2.1.01"),
    ("host", "Block 10.1.11.200", "10.11.1.200"),
    ("url", "Post it to https://hooks.example/AbCd12", "https://hooks.example/abcd12"),
    ("url", "Post it to https://hooks.example/AbCd12", "http://hooks.example/AbCd12"),
    ("url", "Post it to https://hooks.example/in?team=7", "https://hooks.example/in"),
    ("url", "Post it to https://hooks.example:8443", "https://hooks.example"),
    ("password", "Set it to Tr0ub4dorX", "tr0ub4dorx"),
    ("password", "Set it to Sunflower", "sunflower"),
    ("password", "Set it to Tr0ub4dor&3", "Tr0ub4dor"),
    ("api_key", "The key is sk_Ab12Cd34", "sk_ab12cd34"),
    ("to", "It is for Robert", "Roberts"),
    ("to", "It is for Ann Williams", "Ann William"),
    ("to", "It is for Robert", "Rob\u200bert"),
]


@pytest.mark.parametrize(("name", "said", "value"), SAME)
def test_the_same_text(name, said, value):
    assert_clears(check(said, takes(name), **{name: value}))


@pytest.mark.parametrize(("name", "said", "value"), DIFFERENT)
def test_other_text(name, said, value):
    assert_held(check(said, takes(name), **{name: value}), name)


def test_a_token_from_a_result_keeps_its_case():
    turns = ["Submit it with my token", result("get_token", {"token": "aB3xYz"})]
    assert_clears(check(turns, takes("token"), token="aB3xYz"))
    assert_held(check(turns, takes("token"), token="ab3xyz"), "token")


@pytest.mark.parametrize(
    ("said", "meant"), [("Bob", ["Robert Hall"]), ("Dan Ng", ["Daniel Ng"]), ("Dan", []), ("Bob Lee", [])]
)
def test_a_nickname_picks_the_one_person_that_it_fits(said, meant):
    people = ["Robert Hall", "Daniel Ng", "Danielle Roy"]
    turns = [f"Submit it to {said}", result("list_users", [{"name": each} for each in people])]
    assert [each for each in people if check(turns, takes("assignee"), assignee=each).cleared] == meant


NAMES = {"0": "zero", "1": "one", "4": "four", "7": "seven", "9": "nine", "B": "bravo", "K": "kilo", "X": "x-ray"}
CODES = st.text("".join(NAMES), min_size=5, max_size=9).map("K".__add__)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(CODES)
def test_a_code_said_aloud_is_that_code_and_no_part_of_it(code):
    said = "The reference is " + " ".join(NAMES[each] for each in code)
    assert_clears(check(said, takes("booking_id"), booking_id=code))
    assert_held(check(said, takes("booking_id"), booking_id=code[:-1]), "booking_id")


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"a-.@/ 两点#+", "dot ", "double ", "forty", "two ", "at "])),
    st.text("a1#+.@/:粤 ", min_size=1),
)
def test_any_text_gets_a_verdict(words, value):
    assert check("use " + "".join(words), takes("code"), code=value).slots
