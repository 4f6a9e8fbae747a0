"""A second look at what code settled: was the value ruled out for its rival, or swapped?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.modules.local import phrasing
from askgate.modules.local.calls.meaning import LEAST_SCORE
from askgate.modules.local.heads import Features
from askgate.modules.local.models import AnswerSpan, Models
from askgate.modules.local.search import LONGEST_PIECE, around
from askgate.text.doc import Mention

Sort = Literal["ruled_out", "swapped"]

_WARY = frozenset({"excludes", "prohibits", "negative", "contrast", "complains", "spoils", "denies", "keeps"})
_NO_ANSWER = -20.0


@dataclass(slots=True)
class Suspicion:
    """A reason to run a model, found by code."""

    sort: Sort
    arguments: tuple[Argument, ...]
    mention: Mention  # the user's words in question
    rival: Mention | None = None


def suspicions(analysis: CallAnalysis, settled: Sequence[Argument]) -> Iterator[Suspicion]:
    """Only before an action: a search that goes wrong costs less than the questions would."""
    if not analysis.tool.changes_things:
        return
    for argument in settled:
        mention = argument.said[-1]
        if _is_confirmed(analysis, mention) or _is_the_object(analysis, mention):
            continue
        if rival := _nearest_rival(analysis, argument, mention):
            yield Suspicion("ruled_out", (argument,), mention, rival)
    said = [argument for argument in settled if not argument.in_list]
    for first, second in combinations(said[:12], 2):
        if _may_be_swapped(analysis, first, second):
            yield Suspicion("swapped", (first, second), first.said[-1])


def weigh(found: Sequence[Suspicion], models: Models) -> list[Features]:
    pairs = [pair for suspicion in found if suspicion.sort == "ruled_out" for pair in _entailments(suspicion)]
    scores = iter(models.entail(pairs).clip(LEAST_SCORE).tolist())
    return [
        _ruling_out(suspicion, [next(scores) for _ in _entailments(suspicion)])
        if suspicion.sort == "ruled_out"
        else _swap(suspicion, models)
        for suspicion in found
    ]


def _is_the_object(analysis: CallAnalysis, mention: Mention) -> bool:
    """It follows the tool's own verb, in the user's last word on anything of the kind."""
    doc = mention.doc
    start, _ = doc.clause(mention.start, mention.end)
    is_plain = doc.tags_in(start, len(doc.folded)).isdisjoint(_WARY | {"corrects", "retracts", "no", "okay"})
    is_last = doc is analysis.conversation.user[-1] and mention.quantity is None
    return is_last and is_plain and analysis.tool.is_named_in(doc.folded[start : mention.start])


def _is_unhedged(mention: Mention) -> bool:
    return mention.doc.tags_in(*mention.doc.sentence(mention.start, mention.end)).isdisjoint(_WARY)


def _is_confirmed(analysis: CallAnalysis, mention: Mention) -> bool:
    """Said in a plain yes to the agent, or gone back to on purpose."""
    doc = mention.doc
    in_a_yes = analysis.conversation.prompt_for(doc) and doc.act == "agrees" and _is_unhedged(mention)
    return bool(in_a_yes) or "reverts" in analysis.conversation.user[-1].tags


def _nearest_rival(analysis: CallAnalysis, argument: Argument, mention: Mention) -> Mention | None:
    if argument.item:
        return None
    docs = (mention.doc, *analysis.conversation.replies_to(mention.doc, 10))
    rivals = [rival for doc in docs for rival in analysis.rivals(argument, doc)[-5:]]
    alike = (r for r in reversed(rivals) if argument.type != "name" or r.text.istitle() == mention.text.istitle())
    return next(
        (rival for rival in alike if analysis.fit(argument, rival) >= max(0, analysis.fit(argument, mention) - 1.5)),
        None,
    )


def _may_be_swapped(analysis: CallAnalysis, first: Argument, second: Argument) -> bool:
    here, there = first.said[-1], second.said[-1]
    if second not in analysis.peers(first) or first.type != second.type or first.value == second.value:
        return False
    is_near = here.doc is there.doc and abs(here.start - there.start) < LONGEST_PIECE // 2
    if not is_near or not here.doc.text.isascii() or first.field.options != second.field.options:
        return False
    related = (
        first.family != "text" or first.spec.terms & second.spec.terms or here.text.istitle() == there.text.istitle()
    )
    placed = (
        analysis.fit(first, here)
        + analysis.fit(second, there)
        - analysis.fit(first, there)
        - analysis.fit(second, here)
    )
    return bool(related) and placed < 2


def _entailments(suspicion: Suspicion) -> list[tuple[str, str]]:
    (argument,), mention, rival = suspicion.arguments, suspicion.mention, suspicion.rival
    assert rival is not None
    premise = around(mention).text if rival.doc is mention.doc else f"{mention.quote} {around(rival).text}"
    own, other = (phrasing.has_value(argument.field, each.text) for each in (mention, rival))
    return [(premise, claim) for claim in (own, phrasing.wants(mention.text, premise), other)]


def _ruling_out(suspicion: Suspicion, scores: list[list[float]]) -> Features:
    assert suspicion.rival is not None
    (entails, _, denies), (wants, _, unwanted), of_rival = scores
    return {
        "entails": entails,
        "denies": denies,
        "wants": wants,
        "unwanted": unwanted,
        "has_rival": 1.0,
        "rival_lead": of_rival[0] - entails,
        "rival_denied": of_rival[2] - denies,
        "rival_is_later": float(suspicion.rival.position > suspicion.mention.position),
    }


def _swap(suspicion: Suspicion, models: Models) -> Features:
    first, second = suspicion.arguments
    here, there = first.said[-1], second.said[-1]
    context = around(min(here, there, key=lambda mention: mention.start))
    answers = models.answer(
        [phrasing.question_for(argument.field) for argument in (first, second)], context.text, best=100
    )

    def score(found: list[AnswerSpan], wanted: Mention, unwanted: Mention) -> float:
        spans = ((Mention(context.doc, context.start + a.start, context.start + a.end), a.score) for a in found)
        return max(
            (s for span, s in spans if span.overlaps(wanted) and not span.overlaps(unwanted)), default=_NO_ANSWER
        )

    as_called = score(answers[0], here, there) + score(answers[1], there, here)
    swapped = score(answers[0], there, here) + score(answers[1], here, there)
    return {"lead": max(-10.0, min(10.0, swapped - as_called))}
