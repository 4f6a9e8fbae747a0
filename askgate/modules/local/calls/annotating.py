"""Which slots of a proposed call the models look at, and what they say of each."""

from collections.abc import Collection, Mapping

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
from askgate.modules.state import CheckState
from askgate.signatures import Annotation

_BEYOND_DOUBT = frozenset({"accepted", "in_record"})
_MOST_LOOKS = 16  # of each sort in one check; an open slot past that stays open


class CallReview:
    """A check's findings, sorted into what models could settle and what they could put in doubt."""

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
            if argument.said and not (finding.doubt and settled_only)
            if _BEYOND_DOUBT.isdisjoint(finding.features or ()) and not self._is_accepted(argument)
        ]
        return list(suspicions(self.analysis, said))[:_MOST_LOOKS]

    def _is_accepted(self, argument: Argument) -> bool:
        proposal = find_proposal(self.analysis, argument, after=argument.said[-1].doc.index)
        return proposal is not None and proposal.response == "accepted"


def select(state: CheckState) -> set[str]:
    """The paths that are worth a model's time. Code picks them, so a clear call costs no model call."""
    review = CallReview(state)
    arguments = [*review.open_arguments(), *(argument for each in review.suspicions() for argument in each.arguments)]
    return {each.field.path for each in arguments} | ({ACTION_PATH} if _may_be_unasked(state, review) else set())


def _may_be_unasked(state: CheckState, review: CallReview) -> bool:
    """The head only adds a doubt, where code has none and the user has not consented."""
    return not (state.action.doubt or state.consent) and is_in_question(review.analysis)


def annotate(state: CheckState, paths: Collection[str], models: Models, heads: Mapping[str, Head]) -> list[Annotation]:
    review = CallReview(state)
    notes = {finding.field.path: _as_code_found(finding) for finding in state.findings}
    arguments = review.open_arguments()
    for argument, reading in zip(arguments, read_meanings(review.analysis, arguments, models), strict=False):
        if heads["meant"].believes(reading.features, state.threshold_shift):
            notes[argument.field.path] = Annotation(path=argument.field.path, support="stated", quote=reading.quote)
    found = review.suspicions()
    for suspicion, features in zip(found, weigh(found, models), strict=True):
        if heads[suspicion.sort].suspects(features, state.threshold_shift):
            notes |= {argument.field.path: _objection(suspicion, argument) for argument in suspicion.arguments}
    unasked = state.action.doubt is not None
    if _may_be_unasked(state, review):
        unasked = heads["unasked"].suspects(weigh_action(review.analysis, models), state.threshold_shift)
    request = next((doc.text for doc in reversed(state.conversation.user) if doc.text.strip(" .,。")), "")
    notes[ACTION_PATH] = Annotation(
        path=ACTION_PATH, support="unstated" if unasked else "stated", quote="" if unasked else request
    )
    return [note for path, note in notes.items() if path in paths]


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
