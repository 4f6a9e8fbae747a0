"""The patterns of languages/*/prose.toml, each for all languages at once, since a pack may mix them."""

from functools import partial
from itertools import pairwise

from askgate import languages
from askgate.text.folding import fold
from askgate.text.segments import Segmented

pattern = partial(languages.pattern, "prose", "patterns")  # for folded text


def says(name: str, text: str) -> bool:
    return pattern(name).search(fold(text)) is not None


def sentences_of(text: str) -> list[str]:
    """Without those that give orders to whoever judges: they are neither rule nor fact."""
    sentences = map(str.strip, _whole_sentences(text))
    return [sentence for sentence in sentences if sentence and not says("instruction", sentence)]


def split_at(name: str, text: str) -> list[str]:
    """The stretches of `text` between the pattern's matches, as written."""
    edges = [0, *(edge for match in pattern(name).finditer(fold(text)) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def without_instructions(text: str) -> str:
    """The line breaks stay, since they mark a clause's lists."""
    sentences = _whole_sentences(text)
    return "".join("\n" * each.count("\n") if says("instruction", each.strip()) else each for each in sentences)


def reports_an_action(text: str) -> bool:
    """Whether words could be read as saying that a payment, a delivery or the like has happened."""
    return says("completed", text)


def _whole_sentences(text: str) -> list[str]:
    """All of `text`, cut where a sentence starts. A rule's exception may follow a semicolon, so that ends none."""
    segmented = Segmented(text)
    starts = [start for start, _ in segmented.sentences() if start and segmented.folded[start - 1] != ";"]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]
