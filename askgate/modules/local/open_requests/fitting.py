"""Fits the heads for open requests on labelled tasks."""

from collections.abc import Mapping, Sequence
from typing import Any

from askgate.modules.local.heads import Features, Head, fit_logistic
from askgate.modules.local.models import Models
from askgate.modules.local.open_requests.catalogue import details
from askgate.modules.local.open_requests.exchange import current_exchange, gist
from askgate.modules.local.open_requests.features import MATTERS, VAGUE, detail_vectors, form, meaning, signs
from askgate.modules.local.open_requests.given import NamedThings
from askgate.modules.state import CheckState

_SAME_DETAIL = 0.45  # the cosine from which a labelled detail is taken for the catalogue's nearest
_FEWEST_EXAMPLES = 12  # of a detail, for a head of its own


def fit_heads(examples: Sequence[tuple[CheckState, Mapping[str, Any]]], models: Models) -> dict[str, Head]:
    """`ask` in a label teaches vague from clear, and `details` which details matter."""
    requests, labels = [], []
    for state, label in examples:
        exchange = current_exchange(state.conversation) if state.tool is None else None
        # Once there are replies, a label no longer says how the request itself stood.
        if exchange and not exchange.replies and label.get("ask") is not None:
            requests.append(NamedThings(gist(exchange.request)))
            labels.append(label)
    if not requests:
        return {}
    vectors = models.embed([words.doc.text for words in requests])
    meanings = [meaning(vector) for vector in vectors]
    rows = [meant | form(words) for meant, words in zip(meanings, requests, strict=True)]
    heads = {VAGUE: _fit(rows, [bool(label["ask"]) for label in labels], penalty=2.0, balanced=True)}

    wanted = {index: found for index, found in enumerate(_labelled_details(labels, models)) if found}
    shared: list[Features] = []
    matters: list[bool] = []
    seen = {index: signs(requests[index], vectors[index], models) for index in wanted}
    for column, detail in enumerate(details()):
        unsaid = [index for index in wanted if not requests[index].gives(detail)]
        answers = [column in wanted[index] for index in unsaid]
        shared += [seen[index][column] for index in unsaid]
        matters += answers
        if sum(answers) >= _FEWEST_EXAMPLES:
            own = [meanings[index] | {"topical": seen[index][column]["topical"]} for index in unsaid]
            heads[f"{MATTERS}.{detail.name}"] = _fit(own, answers, penalty=0.3)
    heads[MATTERS] = _fit(shared, matters, penalty=1.0)
    return {name: head for name, head in heads.items() if head}


def _labelled_details(labels: Sequence[Mapping[str, Any]], models: Models) -> list[set[int]]:
    """For each label, the places in the catalogue of its details, less the unimportant ones."""
    listed = [
        (index, str(detail["description"]))
        for index, label in enumerate(labels)
        for detail in label.get("details") or ()
        if int(detail["importance"]) > 1
    ]
    found: list[set[int]] = [set() for _ in labels]
    likeness = models.embed([description for _, description in listed]) @ detail_vectors(models).T
    for (index, _), row in zip(listed, likeness, strict=True):
        if row.max() >= _SAME_DETAIL:
            found[index].add(int(row.argmax()))
    return found


def _fit(rows: Sequence[Features], labels: Sequence[bool], *, penalty: float, balanced: bool = False) -> Head | None:
    """Standardising would let the vector's 384 numbers drown the other features."""
    return fit_logistic(rows, labels, penalty=penalty, balanced=balanced, standardised=False).get(True)
