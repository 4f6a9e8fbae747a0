"""Whether the user meant a value that they did not spell: a synonym, a translation, a paraphrase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.modules.local import phrasing
from askgate.modules.local.heads import Features
from askgate.modules.local.models import Models, Scores
from askgate.modules.local.search import LONGEST_PIECE, nearest, pieces_of
from askgate.text.doc import Mention
from askgate.text.patterns import find_whole
from askgate.text.terms import STOP_WORDS, group, is_unspaced, spaced_words, terms, unspaced_runs

_CHAINING = re.compile(r"[;|&><`$*]")
_SWITCH = re.compile(r"[-/]{1,2}[a-z]{1,12}|[a-z]:\\?")
_SENTENCES = 3  # searched for the phrase that is closest to the value
_MOST_PHRASES = 60
_MOST_OPTIONS = 20
LEAST_SCORE = -6.0  # of a log-probability; how sure a model is past that says nothing more


@dataclass(slots=True)
class QuotedFeatures:
    features: Features
    quote: str


@dataclass(slots=True)
class _Closest:
    piece: Mention
    similarity: float
    peak: float  # over the other phrases; some values are close to anything
    lead: float  # over the field's other options
    rival: Any  # the best of those


def may_be_meant(analysis: CallAnalysis, argument: Argument) -> bool:
    """Code knows the names of places, and a model only finds one town much like another."""
    if argument.is_exact or argument.type not in ("label", "name", "flag"):
        return False
    # "Check my balance" does not name the checking account.
    if argument.type == "label" and terms(argument.text) <= argument.tool.name_terms:
        return False
    if argument.type == "name" and "literal" in argument.spec.named and not _is_a_plain_command(analysis, argument):
        return False
    return not (argument.type == "name" and argument.names_a_place)


def _is_a_plain_command(analysis: CallAnalysis, argument: Argument) -> bool:
    """A small model can tell what a command is about, but not what its operands or a second command would do."""
    if _CHAINING.search(argument.text):
        return False
    said = " ".join(doc.folded for doc in analysis.conversation.user)
    words = argument.text.split()
    destroys = not terms(argument.text).isdisjoint(group("removes") | group("destroys"))
    operands = [word for word in words[1:] if not _SWITCH.fullmatch(word) and (destroys or not word.isalpha())]
    return all(find_whole(said, word, code=True) for word in [*operands, *(words[:1] if destroys else ())])


def read_meanings(analysis: CallAnalysis, arguments: Sequence[Argument], models: Models) -> list[QuotedFeatures]:
    pieces = pieces_of(analysis.conversation.user)
    if not pieces or not arguments:
        return []
    claims = [_claim(argument) for argument in arguments]
    found = nearest(models, pieces, claims, _SENTENCES)
    closest = [_closest(analysis, argument, near, models) for argument, near in zip(arguments, found, strict=True)]
    premises = [_premise(each.piece) for each in closest]
    pairs = [
        (premise, hypothesis)
        for argument, claim, each, premise in zip(arguments, claims, closest, premises, strict=True)
        for hypothesis in (claim, _second_claim(argument, each, premise))
    ]
    scores = models.entail(pairs).clip(LEAST_SCORE).reshape(len(arguments), 2, 3)
    return [
        QuotedFeatures(_features(argument, each, score), each.piece.text.strip())
        for argument, each, score in zip(arguments, closest, scores, strict=True)
    ]


def _claim(argument: Argument) -> str:
    if argument.type == "flag":
        return phrasing.wants_switch(argument.field)
    return phrasing.has_value(argument.field, argument.raw)


def _second_claim(argument: Argument, closest: _Closest, premise: str) -> str:
    """For a choice, the next best option: a model that accepts both has understood neither."""
    if argument.type == "flag":
        return phrasing.switch_of(argument.field)
    if closest.rival is not None:
        return phrasing.has_value(argument.field, closest.rival)
    return phrasing.wants(argument.raw, premise)


def _premise(piece: Mention) -> str:
    return piece.doc.text if len(piece.doc.text) <= LONGEST_PIECE else piece.text.strip()


def _closest(analysis: CallAnalysis, argument: Argument, pieces: list[Mention], models: Models) -> _Closest:
    is_flag = argument.type == "flag"
    others = [] if is_flag else [option for option in argument.field.options if option != argument.raw][:_MOST_OPTIONS]
    names = [phrasing.switch_of(argument.field)] if is_flag else list(map(phrasing.spoken, [argument.raw, *others]))
    phrases = [(phrase, piece) for piece in pieces for phrase in _phrases(analysis, piece)][:_MOST_PHRASES]
    phrases += [(piece.text.strip(), piece) for piece in pieces]
    vectors = models.embed([*(name.lower() for name in names), *(phrase for phrase, _ in phrases)])
    similarity = vectors[: len(names)] @ vectors[len(names) :].T
    best = similarity.max(1)
    piece = phrases[int(similarity[0].argmax())][1]
    peak = float(best[0] - similarity[0].mean())
    if not others:
        return _Closest(piece, float(best[0]), peak, 0.0, None)
    return _Closest(piece, float(best[0]), peak, float(best[0] - best[1:].max()), others[int(best[1:].argmax())])


def _phrases(analysis: CallAnalysis, piece: Mention) -> list[str]:
    """Its words and short runs of them, less those that give another argument."""
    text = piece.doc.folded[piece.start : piece.end]
    for said in (
        said for argument in analysis.arguments for said in argument.said if said.overlaps(piece) and not said.loose
    ):
        text = text.replace(said.doc.folded[said.start : said.end], " , ")
    words = [word for word in spaced_words(text) if word not in STOP_WORDS]
    pairs = [f"{first} {second}" for first, second in pairwise(words) if f"{first} {second}" in text]
    runs = [run[at : at + 4] for run in unspaced_runs(text) for at in range(0, max(1, len(run) - 1), 2)]
    return list(dict.fromkeys([*words, *runs, *pairs]))


def _features(argument: Argument, closest: _Closest, scores: Scores) -> Features:
    if argument.type == "flag" and not argument.value:
        scores = scores[:, ::-1]  # what contradicts "on" entails "off"
    (entails, _, denies), (second_entails, _, second_denies) = scores.tolist()
    sort = "flag" if argument.type == "flag" else "choice" if closest.rival is not None else "text"
    shared = {"similarity": closest.similarity, "peak": closest.peak, "entails": entails, "denies": denies}
    own = {
        **shared,
        "is": 1.0,
        "lead": closest.lead,
        "second_entails": second_entails,
        "second_denies": second_denies,
        "is_unspaced": float(is_unspaced(argument.text)),
        "is_proper_name": float(sort == "text" and " " in argument.text and str(argument.raw).istitle()),
    }
    return shared | {f"{sort}.{name}": value for name, value in own.items()}
