import random
import re

import pytest

from askgate.languages import load
from askgate.text.cues import find_cues
from askgate.text.trie import longest_of


@pytest.mark.parametrize("seed", range(20))
def test_the_pattern_matches_the_longest_phrase_that_fits(seed):
    rng = random.Random(seed)
    phrases = ["".join(rng.choices("ab.(", k=rng.randint(1, 4))) for _ in range(seed)]
    pattern = re.compile(longest_of(phrases))
    for text in ("".join(rng.choices("ab.(", k=5)) for _ in range(100)):
        match = pattern.match(text)
        assert (match and match[0]) == max(filter(text.startswith, phrases), key=len, default=None)


def test_every_cue_is_found_whole_between_other_words():
    lists = [phrases for language in load("cues").values() for phrases in language["cues"].values()]
    for phrase in {each.strip() for phrases in lists for each in phrases.split(",")}:
        assert [cue[:2] for cue in find_cues(f"zzz {phrase} zzz")] == [(4, 4 + len(phrase))], phrase


@pytest.mark.parametrize("text", ["x_not", "zz-not", "docs/not", "not.txt", "not@zz", "knot"])
def test_a_word_inside_a_code_is_no_cue(text):
    assert find_cues(text) == find_cues(text, 1) == []
