"""The page in Chromium, against the real command."""

import pytest
from real.chromium_browser import browsing
from reviewing import command, payments, run, tasks_in, tool

pytestmark = pytest.mark.real

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


@pytest.fixture(scope="module")
def browser():
    with browsing() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = browser.new_page()
    crashes = []
    page.on("pageerror", lambda error: crashes.append(error))
    yield page
    page.close()
    assert not crashes


def press(page, *keys, then):
    for key in keys:
        page.keyboard.press(key)
    page.get_by_text(then).wait_for()


def test_calls_are_labelled_by_keyboard_and_a_restart_loses_nothing(page, task_file, tmp_path):
    out = tmp_path / "labels.jsonl"
    words = task_file(*payments(2)), "--out", out, "--random-share", 0
    with command(*words) as (_, url):
        page.goto(url)
        press(page, then="0 of 4 labelled")
        press(page, "r", then="1 of 4 labelled")
        press(page, "1", "r", then="Not saved. A right call has no wrong argument")
        press(page, "1", "2", "0", "w", then="Saved: pay is wrong (amount, the action)")
        assert [task["label"].get("unstated") for task in tasks_in(out)] == [None, ["amount", "$action"]]
    press(page, "r", then="askgate review does not answer")

    with command(*words) as (_, url):
        page.goto(url.partition("#")[0])
        press(page, then="Open the whole address")
        page.goto(url)
        press(page, then="2 of 4 labelled")
        press(page, "u", then="1 of 4 labelled")
        assert [box.is_checked() for box in page.get_by_role("checkbox").all()] == [False, True, True]
        page.keyboard.down("w")
        press(page, then="2 of 4 labelled")
        page.keyboard.down("w")  # still held
        page.keyboard.up("w")
        press(page, "r", then="3 of 4 labelled")
        page.get_by_role("button", name="Wrong").click()
        press(page, then="Every call has a label")
    assert [task["label"]["ask"] for task in tasks_in(out)] == [False, True, False, True]


def test_the_page_shows_evidence_as_text_masks_secrets_and_loads_nothing_else(page, task_file, tmp_path):
    post = tool(MARKUP, note={"type": "string"}, pin={"type": "string", "format": "password"})
    said = f"Post the note {MARKUP} with the pin tulip-5521 \u202e 谢谢"
    log = task_file(run(MARKUP, said, (MARKUP, {"note": MARKUP, "pin": "tulip-5521"}), tools=[post]))
    requested, complaints = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: "Policy" in message.text and complaints.append(message.text))
    with command(log, "--out", tmp_path / "labels.jsonl") as (_, url):
        page.goto(url)
        press(page, then="The gate would")
        assert page.inner_text(".turn.user .text") == f"Post the note {MARKUP} with the pin ******** \\u202e 谢谢"
        assert MARKUP in "".join(page.locator(".turn.user mark").all_inner_texts())
        assert page.inner_text("#tool") == page.inner_text("#run") == MARKUP
        assert (page.title(), page.locator("body img, body script").count()) == ("askgate review", 0)
        assert "tulip" not in page.content()
        assert {each.removeprefix(url.partition("#")[0]) for each in requested} == {
            "",
            "review.css",
            "review.js",
            "state",
        }
        assert not complaints
        with pytest.raises(Exception, match="TrustedHTML"):
            page.evaluate("document.body.innerHTML = '<b>markup</b>'")


def test_long_results_leave_the_users_last_words_and_the_verdict_in_sight(page, task_file, tmp_path):
    wide = tool("fill_in", **{f"field_{n}": {"type": "string"} for n in range(30)})
    calls = [*30 * [("undefined", {})], ("fill_in", {f"field_{n}": "x" for n in range(30)})]
    log = task_file(run("long", "Fill in the form.", *calls, tools=[wide], result="A long row. " * 300))
    with command(log, "--out", tmp_path / "labels.jsonl") as (_, url):
        page.goto(url)
        press(page, then="The gate would")
        top, bottom = (page.locator(part).bounding_box()["y"] for part in ("#review", "footer"))
        for part in ".turn.user", "#action":
            assert top - 1 <= page.locator(part).bounding_box()["y"] < bottom
        result = page.locator(".turn.tool").first
        folded = result.bounding_box()["height"]
        page.keyboard.press("e")
        assert result.bounding_box()["height"] > 5 * folded
