"""What the heads see of a request."""

from functools import lru_cache
from math import log1p

from askgate.modules.local.models import Models, Scores
from askgate.modules.local.open_requests.catalogue import Detail, details, entry, names, pattern
from askgate.modules.local.open_requests.given import NamedThings
from askgate.text.terms import count_words

VAGUE = "vague"
MATTERS = "matters"  # for any detail; "matters.budget" is the head for that one alone
_TELLING = ("place", "date", "number", "money", "duration", "name", "code", "quoted", "material")


@lru_cache(maxsize=4)
def detail_vectors(models: Models) -> Scores:
    """A row for each detail of the catalogue. The encoder is multilingual, so one language serves for all."""
    return models.embed([entry("details", detail.name)["description"] for detail in details()])


def meaning(vector: Scores) -> dict[str, float]:
    return {f"e{index:03}": value for index, value in enumerate(vector.tolist())}


def form(words: NamedThings) -> dict[str, float]:
    """How a request is put, whatever it is about."""
    topical = [detail for detail in details() if detail.when.search(words.folded)]
    given = sum(words.gives(detail) for detail in topical)
    return {
        "length": log1p(count_words(words.folded)),
        "question": float("?" in words.folded),
        "details_given": log1p(given),
        "details_open": log1p(len(topical) - given),
        "detail_needed": float(any(lacks(words, detail) for detail in details())),
        **{f"has_{thing}": float(words.has(thing)) for thing in _TELLING},
        **{f"is_{name}": float(bool(pattern("forms", name).search(words.folded))) for name in names("forms")},
    }


def lacks(words: NamedThings, detail: Detail) -> bool:
    return bool(detail.needed.search(words.folded)) and not words.gives(detail)


def signs(words: NamedThings, vector: Scores, models: Models) -> list[dict[str, float]]:
    """For each detail of the catalogue, the signs that it matters to this request."""
    likeness = (detail_vectors(models) @ vector).tolist()
    return [
        {"likeness": like, "topical": float(bool(detail.when.search(words.folded))), f"is_{detail.name}": 1.0}
        for detail, like in zip(details(), likeness, strict=True)
    ]
