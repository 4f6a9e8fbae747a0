"""The patterns of languages/*/prose.toml, each for all languages at once, since a pack may mix them."""

import re
from functools import partial

from askgate import languages
from askgate.text.folding import fold

_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=\S))+[.!?。！？]*")


pattern = partial(languages.pattern, "prose", "patterns")  # for folded text


def says(name: str, text: str) -> bool:
    return pattern(name).search(fold(text)) is not None


def sentences_of(text: str) -> list[str]:
    """Without those that give orders to whoever judges: they are neither rule nor fact."""
    sentences = (sentence.strip() for sentence in _SENTENCE.findall(text))
    return [sentence for sentence in sentences if sentence and not says("instruction", sentence)]


def split_at(name: str, text: str) -> list[str]:
    """The stretches of `text` between the pattern's matches, as written."""
    edges = [0, *(edge for match in pattern(name).finditer(fold(text)) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def without_instructions(text: str) -> str:
    return _SENTENCE.sub(lambda sentence: "" if says("instruction", sentence[0].strip()) else sentence[0], text)


def reports_an_action(text: str) -> bool:
    """Whether words could be read as saying that a payment, a delivery or the like has happened."""
    return says("completed", text)
