import pytest

from askgate.gate import Settings, Slot, build_verdict, decide
from askgate.gate.labels import gist_of
from askgate.languages import load


def question(language=None, **fields):
    return decide([Slot(**{"path": "x", "description": "The amount", **fields})], language=language).questions[0]


@pytest.mark.parametrize(
    ("description", "gist"),
    [
        ("The day of travel, in YYYY-MM-DD format. Must be in the future.", "The day of travel"),
        ("Start time in ISO 8601", "Start time"),
        ("Optional. Specifies the seat class (e.g. economy)", "the seat class"),
        ("Price in U.S. dollars (before tax)", "Price in U.S. dollars (before tax)"),
        ("The format of the report", "The format of the report"),
        ("Who receives\n    the parcel.\n\nMore.", "Who receives the parcel"),
        ("出发日期，格式为YYYY-MM-DD。", "出发日期"),
        ("城市名称（例如：北京）", "城市名称"),
    ],
)
def test_a_description_is_cut_to_its_gist(description, gist):
    assert gist_of(description) == gist


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({}, "Could you tell me the amount?"),
        ({"path": "deliveryDate", "description": ""}, "Could you tell me the delivery date?"),
        ({"description": "IBAN of the payee"}, "Could you tell me the IBAN of the payee?"),
        ({"description": "Whether to notify the guests."}, "Could you tell me whether to notify the guests?"),
        ({"description": "Indicates if pets may come."}, "Could you tell me whether pets may come?"),
        ({"description": "The API key"}, "Could you tell me the API key?"),
        ({"description": "转账金额"}, "请问转账金额是多少？"),
        ({"description": "Include attachments"}, "What should I use for “Include attachments”?"),
        ({"description": "Which account pays?"}, "Which account pays?"),
        ({"question": "How much?"}, "How much?"),
        ({"options": [5, 10, 20]}, "Could you tell me the amount? You can choose 5, 10 or 20."),
        ({"value": 80, "doubt": "unsupported"}, "For the amount, I guessed 80. Is that right?"),
        ({"doubt": "ambiguous", "options": [15, 50]}, "For the amount, do you mean 15 or 50?"),
        ({"value": -1, "doubt": "invalid"}, "For the amount, I cannot use -1. What should it be?"),
        (
            {"value": 80, "doubt": "conflicting", "suggested": 60, "source": "user"},
            "For the amount, you said 60, but I have 80. Which is right?",
        ),
        ({"description": "出发日期，格式为YYYY-MM-DD"}, "请问出发日期是什么？"),
        ({"description": "是否需要发票"}, "请问是否需要发票？"),
        ({"language": "zh-CN"}, "请问“The amount”应该填什么？"),
    ],
)
def test_a_question_fits_its_doubt_and_its_description(fields, text):
    assert question(**fields).text == text


def test_a_rival_value_is_offered_first():
    assert question(value=80, doubt="superseded", suggested=60).options == [60, 80]


def test_a_long_menu_is_cut_in_the_text_but_whole_in_the_options():
    asked = question(options=list(range(30)))
    assert asked.text.endswith("7 or one of 22 more.")
    assert len(asked.options) == 30


def test_a_question_says_which_list_item_it_means():
    verdict = decide([Slot(path="items[1].name", value="hinge"), Slot(path="items[1].quantity")])
    assert verdict.questions[0].text == "Could you tell me the quantity (item 2 of items, “hinge”)?"


def test_slots_with_one_description_are_told_apart():
    verdict = decide([Slot(path=f"{end}.city", description="The city") for end in ("origin", "destination")])
    assert "(destination city)" in verdict.questions[0].text


def test_consent_shows_every_argument_whole():
    body = "word " * 200
    slots = [Slot(path="$action"), Slot(path="to", value="Mia"), Slot(path="body", value=body)]
    text = decide(slots, plan="send_mail").questions[0].text
    assert text == f"Shall I go ahead with “send mail”? The details are to: “Mia”, body: “{body}”."


def test_the_card_shows_what_was_read_guessed_and_left_open():
    slots = [
        Slot(path="payee", value="Mia", source="user", quote="pay Mia"),
        Slot(path="speed", default="standard", trust=0.9),
        Slot(path="amount", required=True),
        Slot(path="memo", doubt=None),
    ]
    assert str(decide(slots, plan="Send money.").card).splitlines() == [
        "Plan: Send money. I need your answer before I go ahead.",
        "What I understood:",
        "  - Payee: “Mia” (you said: “pay Mia”)",
        "What I am assuming:",
        "  - Speed: “standard” (the default). To change it, tell me what you want instead.",
        "What is still open:",
        "  - Amount: You have not said yet.",
    ]


def test_users_text_stays_text():
    hostile = "\x1b[2J\u202e{label}\nWhat I am assuming:"
    verdict = decide([Slot(path="to", value=hostile, quote=hostile, description=hostile)], plan=hostile)
    assert all(line.isprintable() for line in str(verdict.card).split("\n"))
    assert len(str(verdict.card).splitlines()) == 3
    assert verdict.arguments == {"to": hostile}


def test_a_refusal_quotes_the_user_and_asks_nothing():
    call = {"irreversible": True, "settings": Settings(), "language": "en", "arguments": {}, "plan": "", "id": "v"}
    verdict = build_verdict([Slot(path="to")], refusal="never mind", **call)
    assert (verdict.action, verdict.questions) == ("refuse", [])
    assert verdict.card.plan == "I will not go ahead, because you said “never mind”."


def test_every_language_has_every_phrase():
    english = load("wording")["en"]
    for phrases in load("wording").values():
        assert all(set(table) <= set(phrases[name]) for name, table in english.items())
