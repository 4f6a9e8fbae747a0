"""Fits the heads on tasks whose values are known."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from askgate.evidence.filling.values import names_in
from askgate.inputs.fields import Keys
from askgate.inputs.plain import leaves_of
from askgate.modules.local.heads import Features, Head, fit_logistic
from askgate.modules.local.models import Models
from askgate.modules.local.requests.choices import FLAG, OPTION
from askgate.modules.local.requests.choosing import open_readings, propose
from askgate.modules.local.requests.spans import ANSWERED, UNANSWERED
from askgate.modules.state import CheckState
from askgate.text.folding import fold

# Chosen on development tasks.
_THRESHOLDS = {ANSWERED: 0.35, UNANSWERED: 0.25, OPTION: 0.45, FLAG: 0.6}
_PENALTY = 10.0

Spellings = dict[Keys, set[str]]  # by a leaf's names, without its place in any list


def fit_heads(examples: Sequence[tuple[CheckState, Mapping[str, Any]]], models: Models) -> dict[str, Head]:
    """Learns from requests labelled with `values`, and from proposed calls as if the agent had not made them."""
    rows: defaultdict[str, list[tuple[Features, bool]]] = defaultdict(list)
    for state, label in examples:
        if state.tool is None or (right := _right_values(state, label)) is None:
            continue
        # With all its values hidden, a call also shows what the clear cases look like, which code mostly takes.
        request = state if state.filling else replace(state, arguments={})
        for proposal in (each for reading in open_readings(request, [()], models) for each in propose(reading)):
            is_right = _plain(proposal.candidate.value) in right.get(proposal.argument.column, ())
            rows[proposal.head].append((proposal.features, is_right))
            if proposal.head == ANSWERED:  # there are few tasks in other languages, and these teach the same
                features = {name: value for name, value in proposal.features.items() if not name.startswith("answer")}
                rows[UNANSWERED] += [(features, is_right)] if proposal.candidate.origin != "answer" else []
    return {
        name: head.model_copy(update={"threshold": _THRESHOLDS[name]})
        for name, table in rows.items()
        for head in fit_logistic([row for row, _ in table], [right for _, right in table], penalty=_PENALTY).values()
    }


def _right_values(state: CheckState, label: Mapping[str, Any]) -> Spellings | None:
    """None where the task does not tell."""
    if state.filling:
        if label.get("values") is None:
            return None
        stated = {name: each if isinstance(each, list) else [each] for name, each in label["values"].items()}
    else:
        unstated = label.get("unstated") or ()
        wrong = [each for each in state.findings if each.doubt and each.field.keys[0] in unstated]
        # A value that was never given has no right one. Any other fault has, and the label does not name it.
        was_invented = wrong and all(each.doubt == "unsupported" and each.suggested is None for each in wrong)
        if label.get("ask") is not False and not was_invented:
            return None
        stated = {name: value for name, value in state.arguments.items() if name not in unstated}
    right: Spellings = {}
    for keys, value in leaves_of(stated).items():
        right.setdefault(names_in(keys), set()).add(_plain(value))
    return right


def _plain(value: Any) -> str:
    return fold(str(value)).removesuffix(".0")
