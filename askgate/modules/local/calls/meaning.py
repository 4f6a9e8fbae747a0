"""Whether the user meant a value that they did not spell: a synonym, a translation, a paraphrase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.target import Target
from askgate.modules.local import phrasing
from askgate.modules.local.calls.entailment import entailment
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


def may_be_meant(call: Call, target: Target) -> bool:
    """Code knows the names of places, and a model only finds one town much like another."""
    if target.is_exact or target.shape not in ("label", "name", "flag"):
        return False
    # "Check my balance" does not name the checking account.
    if target.shape == "label" and terms(target.text) <= target.act.name_terms:
        return False
    if target.shape == "name" and "literal" in target.topic.named and not _is_a_plain_command(call, target):
        return False
    return not (target.shape == "name" and target.names_a_place)


def _is_a_plain_command(call: Call, target: Target) -> bool:
    """A small model can tell what a command is about, but not what its operands or a second command would do."""
    if _CHAINING.search(target.text):
        return False
    said = " ".join(doc.folded for doc in call.conversation.user)
    words = target.text.split()
    destroys = not terms(target.text).isdisjoint(group("removes") | group("destroys"))
    operands = [word for word in words[1:] if not _SWITCH.fullmatch(word) and (destroys or not word.isalpha())]
    return all(find_whole(said, word, code=True) for word in [*operands, *(words[:1] if destroys else ())])


def read_meanings(call: Call, targets: Sequence[Target], models: Models) -> list[QuotedFeatures]:
    pieces = pieces_of(call.conversation.user)
    if not pieces or not targets:
        return []
    claims = [_claim(target) for target in targets]
    found = nearest(models, pieces, claims, _SENTENCES)
    closest = [_closest(call, target, near, models) for target, near in zip(targets, found, strict=True)]
    premises = [_premise(each.piece) for each in closest]
    pairs = [
        (premise, hypothesis)
        for target, claim, each, premise in zip(targets, claims, closest, premises, strict=True)
        for hypothesis in (claim, _second_claim(target, each, premise))
    ]
    scores = entailment(models, pairs).reshape(len(targets), 2, 3)
    return [
        QuotedFeatures(_features(target, each, score), each.piece.text.strip())
        for target, each, score in zip(targets, closest, scores, strict=True)
    ]


def _claim(target: Target) -> str:
    if target.shape == "flag":
        return phrasing.wants_switch(target.field)
    return phrasing.has_value(target.field, target.raw)


def _second_claim(target: Target, closest: _Closest, premise: str) -> str:
    """For a choice, the next best option: a model that accepts both has understood neither."""
    if target.shape == "flag":
        return phrasing.switch_of(target.field)
    if closest.rival is not None:
        return phrasing.has_value(target.field, closest.rival)
    return phrasing.wants(target.raw, premise)


def _premise(piece: Mention) -> str:
    return piece.doc.text if len(piece.doc.text) <= LONGEST_PIECE else piece.text.strip()


def _closest(call: Call, target: Target, pieces: list[Mention], models: Models) -> _Closest:
    is_flag = target.shape == "flag"
    others = [] if is_flag else [option for option in target.field.options if option != target.raw][:_MOST_OPTIONS]
    names = [phrasing.switch_of(target.field)] if is_flag else list(map(phrasing.spoken, [target.raw, *others]))
    phrases = [(phrase, piece) for piece in pieces for phrase in _phrases(call, piece)][:_MOST_PHRASES]
    phrases += [(piece.text.strip(), piece) for piece in pieces]
    vectors = models.embed([*(name.lower() for name in names), *(phrase for phrase, _ in phrases)])
    similarity = vectors[: len(names)] @ vectors[len(names) :].T
    best = similarity.max(1)
    piece = phrases[int(similarity[0].argmax())][1]
    peak = float(best[0] - similarity[0].mean())
    if not others:
        return _Closest(piece, float(best[0]), peak, 0.0, None)
    return _Closest(piece, float(best[0]), peak, float(best[0] - best[1:].max()), others[int(best[1:].argmax())])


def _phrases(call: Call, piece: Mention) -> list[str]:
    """Its words and short runs of them, less those that give another argument."""
    text = piece.doc.folded[piece.start : piece.end]
    for said in (said for target in call.targets for said in target.said if said.overlaps(piece) and not said.loose):
        text = text.replace(said.doc.folded[said.start : said.end], " , ")
    words = [word for word in spaced_words(text) if word not in STOP_WORDS]
    pairs = [f"{first} {second}" for first, second in pairwise(words) if f"{first} {second}" in text]
    runs = [run[at : at + 4] for run in unspaced_runs(text) for at in range(0, max(1, len(run) - 1), 2)]
    return list(dict.fromkeys([*words, *runs, *pairs]))


def _features(target: Target, closest: _Closest, scores: Scores) -> Features:
    if target.shape == "flag" and not target.value:
        scores = scores[:, ::-1]  # what contradicts "on" entails "off"
    (entails, _, denies), (second_entails, _, second_denies) = scores.tolist()
    sort = "flag" if target.shape == "flag" else "choice" if closest.rival is not None else "text"
    shared = {"similarity": closest.similarity, "peak": closest.peak, "entails": entails, "denies": denies}
    own = {
        **shared,
        "is": 1.0,
        "lead": closest.lead,
        "second_entails": second_entails,
        "second_denies": second_denies,
        "is_unspaced": float(is_unspaced(target.text)),
        "is_proper_name": float(sort == "text" and " " in target.text and str(target.raw).istitle()),
    }
    return shared | {f"{sort}.{name}": value for name, value in own.items()}
