import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parsed_pages import Page

from askgate import Gate, Settings, evaluate
from askgate.metrics.curves import Point
from askgate.metrics.pages import Table, render
from askgate.metrics.rates import wilson

MARKUP = '</dd></title><script>alert(1)</script><img src="x" onerror=y> &amp; {{ 7*7 }} <!--'


def page_of(*tasks, **gate):
    return Page(evaluate(Gate(**gate), tasks).html())


def guess(id, clarity, ask, irreversible=False):
    slots = [{"path": "city", "value": "Portland", "clarity": clarity}]
    return {"id": id, "slots": slots, "irreversible": irreversible, "label": {"ask": ask}}


def rendered(curve=(), marked=None, words="words"):
    table = Table(words, [words], {words: [words]})
    parts = {"curve": curve, "marked": marked or {}, "failures": [], "errors": [], "warnings": {words: 1}}
    return render(words, [words, words], [table], scope=words, **parts)


def point(caught, passed):
    return Point(caught=caught, passed=passed, settings=Settings())


def test_the_page_leads_with_the_conclusion_and_scores_beside_the_baselines(payment):
    page = page_of(payment("fine"), payment("wrong", amount=80), payment("missed", label={"ask": True}))
    assert "caught 50% of the calls that should be held back, and passed 100%" in page.texts("h1")[0]
    assert "Wrong irreversible actions: 1." in page.texts("header")[0]
    rows = page.texts("tr")
    assert rows[1].startswith("askgate 3 50.0% 9.5–90.5 (1/2) 100.0%")
    assert [row.split()[0] for row in rows[2:5]] == ["substring", "always-ask", "never-ask"]


def test_the_most_harmful_failure_comes_first(payment):
    needless, doubted, sure = guess("needless", 0.3, False), guess("doubted", 0.6, True), guess("sure", 0.9, True)
    page = page_of(needless, doubted, sure, payment("paid", label={"ask": True}))
    assert [heading.split()[0] for heading in page.texts("h4")] == ["paid", "sure", "doubted", "needless"]
    assert page.texts("h3") == ["Wrong irreversible actions 1", "Other missed holds 2", "Needless questions 1"]


def test_annotated_slots_are_irreversible_unless_they_say_otherwise():
    page = page_of({"slots": [{"path": "city", "value": "Oslo"}], "label": {"ask": True}})
    assert page.texts("h3") == ["Wrong irreversible actions 1"]


def test_a_failure_shows_its_place_conversation_call_label_and_reason(payment, task_file):
    messages = ["Good morning.", *["Hello?"] * 3, "给 Mia 转 60 美元。"]
    [failure] = page_of(task_file(payment(amount=80, messages=messages, label={"ask": False}))).texts("article")
    assert "Good morning" not in failure
    for shown in ("tasks.jsonl, line 1", "Earlier messages: 1", "user 给 Mia 转 60 美元。", "label pass"):
        assert shown in failure
    for shown in ('pay {"to": "Mia", "amount": 80}', "askgate ask, for amount", "The red line fired", "amount = 80:"):
        assert shown in failure


def test_the_curve_trades_caught_for_passed_and_marks_the_settings_in_use():
    page = page_of(guess("a", 0.2, True), guess("b", 0.4, False), guess("c", 0.6, True), guess("d", 0.9, False))
    assert {"Passed (good calls that ran)", "Caught (bad calls held back)", "your settings"} <= set(page.texts("text"))
    assert [row.split()[2:4] for row in page.texts("tr")[-3:]] == [
        ["50.0%", "50.0%"],
        ["100.0%", "50.0%"],
        ["50.0%", "100.0%"],
    ]


def test_a_curve_of_one_point_says_why(payment):
    [caption] = page_of(payment("fine"), payment("wrong", amount=80)).texts("figcaption")
    assert "one point" in caption
    assert "red line" in caption


def test_a_better_point_lies_up_and_to_the_right():
    before, after = point(0.5, 0.6), point(0.9, 0.8)
    page = Page(rendered([after], {"before": before, "after": after}))
    *_, start, chosen = page.attributes("circle")
    assert float(chosen["cx"]) > float(start["cx"])
    assert float(chosen["cy"]) < float(start["cy"])
    assert [group["class"] for group in page.attributes("g")] == ["start", "chosen"]


def test_marks_on_one_spot_share_a_name():
    assert Page(rendered([point(1, 0)], {"before": point(1, 0), "after": point(1, 0)})).texts("g") == [
        "before and after"
    ]


@pytest.mark.parametrize(("amount", "caveat"), [(60, "never asks"), (80, "always asks")])
def test_tasks_of_one_side_get_a_caveat_and_no_curve(payment, amount, caveat):
    page = page_of(payment(amount=amount))
    assert caveat in page.texts("header")[0]
    assert not page.texts("svg")


def test_a_wrong_policy_decision_is_shown_with_its_reason():
    task = {"messages": ["Can I return these shoes?"], "label": {"kind": "eligible"}}
    evaluation = evaluate(Gate(policy="data/policies/returns.yaml"), task)
    page = Page(evaluation.html())
    assert page.texts("h1") == ["askgate got 0% of the policy decisions right."]
    assert page.texts("h3") == ["Wrong policy decisions 1"]
    assert evaluation.failures[0].judgement.reason in page.texts("article")[0]


def test_bad_tasks_are_announced_at_the_top_and_listed(payment, task_file):
    page = page_of(task_file(payment(), "{oops"))
    assert "Bad tasks, which are in no score: 1." in page.texts("header")[0]
    assert "line 2" in page.texts("li")[0]


def test_one_miss_in_thousands_is_not_rounded_to_perfect():
    table = Table("Scores", ["caught"], {"gate": [wilson(4999, 5000)]})
    page = Page(render("t", ["c"], [table], scope="s", curve=[], marked={}, failures=[], errors=[], warnings={}))
    assert page.texts("b") == ["99.9%"]


def test_the_page_loads_nothing_and_may_run_nothing(payment):
    page = page_of(payment("fine"), payment("missed", label={"ask": True}))
    [policy] = [meta["content"] for meta in page.attributes("meta") if "http-equiv" in meta]
    assert policy.startswith("default-src 'none'")
    assert not page.texts("script")
    assert not any({"src", "href"} & attributes.keys() for _, attributes in page.markup)
    assert "url(" not in page.texts("style")[0]


def test_markup_in_any_part_of_a_task_stays_text(payment, task_file):
    def page_with(words, name):
        task = payment(words, messages=[words], arguments={"to": "Mia", "amount": 60, words: words})
        task["tool"]["name"] = words
        task["label"] = {"kind": words, "ask": True, "unstated": [f"{words}?"]}
        return page_of(task_file(task, payment(), payment(label=words), name=name))

    page = page_with(MARKUP, "&amp;.jsonl")
    assert page.markup == page_with("harmless", "plain.jsonl").markup
    assert page.text.count(MARKUP) >= 5
    assert "&amp;.jsonl" in page.texts("title")[0]


def test_characters_that_cannot_be_seen_are_spelt_out(payment):
    hidden = "a\x00\x1b\u202e\u2066\ud800b"
    page = page_of(payment(hidden, messages=[f"Send Mia 60 dollars. {hidden}"], label={"ask": True}))
    assert page.texts("h4")[0].startswith(r"a\x00\x1b\u202e\u2066\ud800b")
    assert r"a\x00\x1b\u202e\u2066" in page.texts("dd")[0]
    assert not set(page.text) & set(hidden[1:-1])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.text(st.characters() | st.sampled_from("<>&\"'/\ud800\u202e"), min_size=1))
def test_no_text_changes_the_structure_of_the_page(words):
    curve = [point(0.5, 0.5)]
    page = Page(rendered(curve, {words: curve[0]}, words))
    assert page.markup == Page(rendered(curve, {"plain": curve[0]})).markup


def test_thousands_of_failures_and_a_huge_message_make_a_small_page(payment):
    evaluation = evaluate(Gate(), payment(messages=["Send Mia 60 dollars."], label={"ask": True}))
    [failure] = evaluation.failures
    huge = failure.model_copy(update={"task": "Start" + "<" * 5_000_000 + "end"})
    many = {"failures": [huge, *[failure] * 5000], "kinds": dict.fromkeys(map(str, range(5000)), evaluation)}
    html = evaluation.model_copy(update=many).html()
    assert len(html) < 100_000
    assert Page(html).texts("h3") == ["Wrong irreversible actions 25 of 5001"]


def test_a_long_message_keeps_both_its_ends(payment):
    message = "Send Mia 60 dollars. " + "Well. " * 500 + "Thank you."
    [turn] = evaluate(Gate(), payment(amount=80, messages=[message], label={"ask": False})).failures[0].excerpt.messages
    assert len(turn.text) <= 600
    assert turn.text.startswith("Send Mia")
    assert turn.text.endswith("Thank you.")


def test_a_long_curve_is_thinned_but_keeps_its_ends():
    page = Page(rendered([point(step / 1000, 1 - step / 1000) for step in range(1001)]))
    rows = page.texts("tr")[-20:]
    assert "20 of the curve's 1,001 points" in page.text
    assert (rows[0].split()[2], rows[-1].split()[2]) == ("100.0%", "0.0%")
