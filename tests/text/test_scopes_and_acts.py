"""What one message says, before any tool is known: which cues govern a span, and how it answers."""

from datetime import date

import pytest

from askgate.inputs.messages import Message
from askgate.text.doc import Doc


def read(text):
    return Doc(Message("user", text), 0, date(2027, 3, 9))


@pytest.mark.parametrize(
    ("marked", "category"),
    [
        ("Send it to Mia, not [Tom].", "negated"),
        ("Everyone except [Tom].", "negated"),
        ("A salad without nuts or [dairy].", "negated"),
        ("Don't restart [db-02].", "prohibited"),
        ("[db-02], don't restart it yet.", "prohibited"),
        ("不要发给[小王]", "prohibited"),
        ("Remove [Tom] from the list.", "removed"),
        ("Keep [the lamp].", "spared"),
        ("[Friday] is wrong.", "faulted"),
        ("My old address is [12 Elm Road].", "past"),
        ("What if we went on [Friday]?", "hypothetical"),
        ("Any day, for example [Friday].", "example"),
        ("My budget is [$60].", "limit"),
    ],
)
def test_a_cue_governs_the_span(marked, category):
    assert category in categories(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Send it to [Mia], not Tom.",
        "Not Tom but [Mia].",
        "Don't restart db-02. Restart [db-03].",
        "Don't forget to invite [Mia].",
        'Play "Do Not Go [Gentle]".',
        "No, [Mia].",
        "不要发给小王，发给[小李]",
    ],
)
def test_a_cue_reaches_no_further(marked):
    assert categories(marked) == set()


def categories(marked):
    """Of the cues that govern the span in square brackets."""
    doc = read(marked.replace("[", "").replace("]", ""))
    return {scope.category for scope in doc.scopes(marked.index("["), marked.index("]") - 1)}


ACTS = {
    "agrees": ["Yes please.", "Absolutely", "Sounds good.", "A bit steep, but go ahead.", "Yes, no sugar.", "好的"],
    "rejects": ["No.", "Nope, the other one.", "That's not right.", "Too expensive.", "不对"],
    "defers": ["Wait", "Let me think about it.", "I'm not sure.", "OK, let me check with her first.", "等一下"],
    "stops": ["Stop.", "Never mind.", "Forget it.", "算了"],
    "delegates": ["Up to you.", "You decide.", "随便"],
    "asks": ["How much is it?", "OK, and what does it cost?", "Is that right?", "多少钱？"],
    "thanks": ["Thanks!", "谢谢"],
    "other": ["Send Mia $60.", "A coffee with no sugar.", "Stop the billing service.", "Cancel my order."],
}


@pytest.mark.parametrize(("text", "act"), [(text, act) for act, texts in ACTS.items() for text in texts])
def test_a_message_has_one_dialogue_act(text, act):
    assert read(text).act == act


@pytest.mark.parametrize(
    ("text", "is_bare"), [("Yes, thanks.", True), ("Oh, no.", True), ("Yes, on Friday.", False), ("Good Hope", False)]
)
def test_a_bare_reply_says_nothing_else(text, is_bare):
    assert read(text).is_bare == is_bare
