import pytest
import regress
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from askgate import Gate
from askgate.inputs.patterns import compile_pattern

ATOMS = (
    r"a é 😀 . \d \D \w \W \s \S \n \cJ \x61 \u0061 \u{1F600} \ud83d\ude00 \p{L} \P{L} \. [] [^] [a-c] [^a] [\d] [^\d] "
    r"[\D] [^\W_] [\s\S] [^\S\n] [\w-] [[a] [a&&b] [\b] [\]] [+--] [a^] (a|1) (?:a|) (?<n>a)?\k<n> (a)?\1"
)
PIECES = st.sampled_from(["^", "$", r"\b", r"\B", "|", "(?=a)", "(?<!a)"]) | st.builds(
    str.__add__, st.sampled_from(ATOMS.split()), st.sampled_from(["", "", "*", "+?", "{2}", "{0,1}"])
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.lists(PIECES, max_size=3).map("".join), st.lists(st.text("a1１é_ -,&[]\n\r\b\x1c\x85\ufeff😀", max_size=3)))
def test_a_pattern_matches_what_an_ecma_262_engine_matches(pattern, texts):
    assume(pattern.count("<n>") <= 2 and (r"\1" not in pattern or pattern.count("(") == 1))
    engine, ours = regress.Regex(pattern, "u"), compile_pattern(pattern)
    assert [ours.search(text) is not None for text in texts] == [engine.find(text) is not None for text in texts]


def check(pattern, code):
    tool = {"name": "ship", "inputSchema": {"properties": {"code": {"type": "string", "pattern": pattern}}}}
    return Gate().check(f"Ship it with the code {code}", tool, {"code": code})


@pytest.mark.parametrize("code", ["１２３４５", "12345\n"])
def test_digits_are_ascii_and_the_end_is_the_end(code):
    assert check(r"^\d{5}$", "12345").cleared
    assert check(r"^\d{5}$", code).slots[0].doubt == "invalid"


@pytest.mark.parametrize("pattern", [r"^[\w-.]+$", r"^(?P<n>\d+)\Z", r"(?i)^\d+$", r"^\d+{?$"])
def test_looser_spellings_still_apply(pattern):
    assert (check(pattern, "12345").cleared, check(pattern, "12345").warnings) == (True, [])
    assert check(pattern, "1!").slots[0].doubt == "invalid"


@pytest.mark.parametrize(
    "pattern", ["(", "[a", "[", "[b-a]", r"\u{zz}", "((a{999}){999}){999}", "(" * 9000 + ")" * 9000]
)
def test_a_pattern_that_cannot_be_compiled_gets_a_warning(pattern):
    verdict = check(pattern, "12345")
    (warning,) = verdict.warnings
    assert verdict.cleared
    assert "cannot be compiled, so 'code' was not checked" in warning
