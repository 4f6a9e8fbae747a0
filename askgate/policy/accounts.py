"""Accounts of a fact that differ are a conflict only where they lead to different decisions."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any

from askgate.gate.verdict import Judgement, KnownFact

_MOST_COMBINATIONS = 16  # past this the facts stay unknown


def reconciled(facts: Sequence[KnownFact], judge: Callable[[Sequence[KnownFact]], Judgement]) -> Judgement:
    """`judge(facts)`, unless that leaves a disputed fact open and every account of it gives the same."""
    judgement = judge(facts)
    accounts = {name: values for name in judgement.missing_fields if len(values := _accounts(facts, name)) > 1}
    if not accounts or prod(map(len, accounts.values())) > _MOST_COMBINATIONS:
        return judgement

    def taking(values: Sequence[Any]) -> Judgement:
        chosen = dict(zip(accounts, values, strict=True))
        # Every source stays, so the user's account of a verified fact is tried as if it were on record.
        kept = [each.model_copy(update={"value": chosen.get(each.name, each.value)}) for each in facts]
        return judge(kept)

    first, *others = map(taking, product(*accounts.values()))
    if any((each.decision, each.missing_fields) != (first.decision, first.missing_fields) for each in others):
        return judgement
    return first.model_copy(update={"facts": judgement.facts})


def _accounts(facts: Sequence[KnownFact], name: str) -> list[Any]:
    """The record's first, since the reason shows the working for that one."""
    given = sorted((each for each in facts if each.name == name and each.value is not None), key=lambda f: f.claim)
    return list(dict.fromkeys(each.value for each in given))
