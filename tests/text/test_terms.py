import random

from askgate.text.terms import term_list

PIECES = ("booking", "the", "don't", "'s", "cars", "42", "a-1", "ann@example.com", "x" * 50, " ", " ", "\n", ",", "_")


def test_plain_text_has_the_same_terms_as_beside_a_foreign_mark():
    """Plain text is read word by word through a cache, and any other text in one go."""
    draw = random.Random(0)
    for _ in range(300):
        text = "".join(draw.choices(PIECES, k=8))
        assert term_list(text) == term_list(f"{text} —")
