"""Open requests through the real encoder and the shipped heads."""

import pytest

from askgate import Gate

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def gate():
    return Gate(reader="local")


@pytest.mark.parametrize(
    "said",
    ["What is the capital of France?", "法国的首都是哪里？", "Convert 5 km to miles", "把5公里换算成英里", "hello"],
)
def test_a_clear_request_runs(gate, said):
    assert gate.check(said).action == "execute"


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("tidy up this data", {"material", "cleaning"}),
        ("帮我整理一下这份数据", {"material", "cleaning"}),
        ("book me a trip", {"destination", "dates"}),
        ("帮我订一趟旅行", {"destination", "dates"}),
        ("Recommend a laptop", {"budget"}),
        ("帮我制定健身计划", {"fitness_level"}),
    ],
)
def test_a_vague_request_is_asked_what_matters_in_its_own_language(gate, said, wanted):
    questions = gate.check(said).questions
    assert wanted <= {question.slot for question in questions}
    assert all(question.text.isascii() == said.isascii() for question in questions)


def test_answering_the_questions_clears_the_request(gate):
    messages = [{"role": "user", "content": "book me a trip"}]
    for answer in ("Tokyo", "3 May, about $2000"):
        asked = " ".join(question.text for question in gate.check(messages).questions)
        messages += [{"role": "assistant", "content": asked}, {"role": "user", "content": answer}]
    assert gate.check(messages).action == "execute"
