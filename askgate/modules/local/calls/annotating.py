"""Which slots of a proposed call the models look at, and the features that they add for the scorer."""

from collections.abc import Collection, Iterator, Mapping
from operator import itemgetter

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.finding import Finding
from askgate.evidence.tracking.proposals import find_proposal
from askgate.gate import ACTION_PATH
from askgate.modules.local.calls.action import is_in_question, weigh_action
from askgate.modules.local.calls.doubts import Suspicion, suspicions, weigh
from askgate.modules.local.calls.meaning import may_be_meant, read_meanings
from askgate.modules.local.heads import Head
from askgate.modules.local.models import Models
from askgate.modules.local.search import LONGEST_PIECE
from askgate.modules.open_judgements import lacks_only_support
from askgate.modules.rescoring import Score, ScoredAnnotation, score_of
from askgate.modules.state import CheckState
from askgate.signatures import Annotation

_BEYOND_DOUBT = frozenset({"accepted", "in_record"})
_FEATURE_OF = {"ruled_out": "contradicted", "swapped": "misplaced"}  # the scorer's, by head
_MOST_LOOKS = 16  # of each sort in one check; an open slot past that stays open


class CallReview:
    """A check's findings, sorted into what models could support and what they could speak against."""

    def __init__(self, state: CheckState) -> None:
        assert state.tool is not None
        self.analysis = CallAnalysis(state.conversation, state.tool, [finding.field for finding in state.findings])
        self.findings = dict(zip(self.analysis.arguments, state.findings, strict=True))

    def open_arguments(self) -> list[Argument]:
        return [
            argument
            for argument, finding in self.findings.items()
            if finding.field.present and lacks_only_support(finding) and may_be_meant(self.analysis, argument)
        ][:_MOST_LOOKS]

    def suspicions(self, *, settled_only: bool = True) -> list[Suspicion]:
        """Only of values in the user's own words: a small model knows no better than a record or an accepted offer."""
        said = [
            argument
            for argument, finding in self.findings.items()
            if argument.said and finding.confidence is not None and not (finding.doubt and settled_only)
            if _BEYOND_DOUBT.isdisjoint(finding.features or ()) and not self._is_accepted(argument)
        ]
        return list(suspicions(self.analysis, said))[:_MOST_LOOKS]

    def _is_accepted(self, argument: Argument) -> bool:
        proposal = find_proposal(self.analysis, argument, after=argument.said[-1].doc.index)
        return proposal is not None and proposal.response == "accepted"


def select(state: CheckState) -> set[str]:
    """The paths that are worth a model's time. Code picks them, so a clear call costs no model call."""
    review = CallReview(state)
    suspected = (argument for each in review.suspicions() for argument in each.arguments)
    paths = {each.field.path for each in (*review.open_arguments(), *suspected)}
    return paths | ({ACTION_PATH} if _may_be_unasked(state, review) else set())


def annotate(state: CheckState, paths: Collection[str], models: Models, heads: Mapping[str, Head]) -> list[Annotation]:
    review = CallReview(state)
    notes = [
        *map(_as_code_found, state.findings),
        *_supported(state, review, models, heads["meant"]),
        *_contested(state, review, models, heads),
        _action(state, review, models, heads),
    ]
    return list({note.path: note for note in notes if note.path in paths}.values())


def _may_be_unasked(state: CheckState, review: CallReview) -> bool:
    """The head only speaks against the action, where code has no doubt and the user has not consented."""
    return not (state.action.doubt or state.consent) and is_in_question(review.analysis)


def _supported(state: CheckState, review: CallReview, models: Models, head: Head) -> Iterator[Annotation]:
    arguments = review.open_arguments()
    for argument, reading in zip(arguments, read_meanings(review.analysis, arguments, models), strict=False):
        if strength := head.strength(reading.features, state.threshold_shift, against=False):
            score = score_of(state, {**(review.findings[argument].features or {}), "meant": strength})
            yield _scored(argument.field.path, score, reading.quote)


def _contested(
    state: CheckState, review: CallReview, models: Models, heads: Mapping[str, Head]
) -> Iterator[Annotation]:
    found = review.suspicions()
    weighed = [
        (heads[suspicion.sort].strength(features, state.threshold_shift, against=True), suspicion)
        for suspicion, features in zip(found, weigh(found, models), strict=True)
    ]
    for argument, finding in review.findings.items():
        own = sorted((each for each in weighed if each[0] and argument in each[1].arguments), key=itemgetter(0))
        if own:
            against = {_FEATURE_OF[suspicion.sort]: strength for strength, suspicion in own}
            score = score_of(state, {**(finding.features or {}), **against})
            note = _as_code_found(finding) if score.is_settled else _objection(own[-1][1], argument)
            yield ScoredAnnotation(**note.model_dump(), score=score)


def _action(state: CheckState, review: CallReview, models: Models, heads: Mapping[str, Head]) -> Annotation:
    if state.action.doubt:
        return Annotation(path=ACTION_PATH, support="unstated")
    request = next((doc.text for doc in reversed(state.conversation.user) if doc.text.strip(" .,。")), "")
    if _may_be_unasked(state, review):
        features = weigh_action(review.analysis, models)
        if strength := heads["unasked"].strength(features, state.threshold_shift, against=True):
            score = score_of(state, {"asked_for": 1.0, **(state.action.features or {}), "unasked": strength})
            return _scored(ACTION_PATH, score, request)
    return Annotation(path=ACTION_PATH, support="stated", quote=request)


def _scored(path: str, score: Score, quote: str) -> Annotation:
    if score.is_settled:
        return ScoredAnnotation(path=path, support="stated", quote=quote, score=score)
    return ScoredAnnotation(path=path, support="unstated", score=score)


def _as_code_found(finding: Finding) -> Annotation:
    is_stated = finding.doubt is None and finding.quote and finding.field.present
    quote = finding.quote if is_stated else ""
    return Annotation(path=finding.field.path, support="stated" if is_stated else "unstated", quote=quote or "")


def _objection(suspicion: Suspicion, argument: Argument) -> Annotation:
    path, rival = argument.field.path, suspicion.rival
    if rival is None:
        return Annotation(path=path, support="conflicting", quote=suspicion.mention.quote[:LONGEST_PIECE])
    support = "superseded" if rival.position > suspicion.mention.position else "conflicting"
    return Annotation.model_validate(
        {"path": path, "support": support, "quote": rival.quote, "value": argument.written(rival.value)}
    )
