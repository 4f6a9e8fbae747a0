"""The metric that prompts are compiled for: the right outcome, reached by claims that code could verify."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from askgate.gate import Verdict
from askgate.metrics.labels import Judged, Label, read_label
from askgate.metrics.metric import judged_from
from askgate.metrics.scores import correct, precision
from askgate.modules.state import Reply

_OUTCOME_SHARE = 0.6  # the rest is for verified claims
_ABOUT_THE_READER = "The reader"  # how the pipeline opens each warning about a reader's answer
_ANSWER_DROPPED = "set aside"
_ADVICE = {
    "extract": "Give a fact only for a value that was really given for that slot, with its words copied exactly.",
    "annotate": "Answer once for each slot. Call it stated only with words, copied exactly, that give this very value.",
    "judge": "Cite only the clauses given, by id and in their exact words, and name each condition still unknown.",
}


@dataclass(frozen=True, slots=True)
class Grade:
    is_correct: bool
    score: float
    misses: list[str]  # how the outcome differs from the label
    faults: dict[str, list[str]]  # by predictor, what code threw out

    @property
    def is_verified(self) -> bool:
        return not any(self.faults.values())

    def feedback(self, predictor: str | None) -> str:
        names = [name for name in self.faults if predictor in (None, name)]
        lines = [*self.misses, *(fault for name in names for fault in self.faults[name])]
        if not lines:
            return "The outcome is right, and code verified every claim."
        return "\n".join([*dict.fromkeys(lines), *(_ADVICE[name] for name in names)])


def verified(gold: Any, pred: Any, trace: Any = None, pred_name: str | None = None, pred_trace: Any = None) -> Any:
    """A DSPy metric. `gold` has a `label`; `pred` has the reader's `replies`, and a `verdict` or a `judgement`.

    Only a right outcome with no claim thrown out scores 1. With `pred_name`, the score comes with feedback.
    """
    graded = grade(gold, pred)
    if pred_name is None:
        return graded.score
    import dspy

    return dspy.Prediction(score=graded.score, feedback=graded.feedback(pred_name.removeprefix("reader.")))


def grade(gold: Any, pred: Any) -> Grade:
    label = read_label(gold["label"])
    outcome: Verdict | Judged = judged_from(gold, pred) if label.decision else pred.verdict
    replies: Sequence[Reply] = pred.replies
    is_correct = bool(correct.count(label, outcome)[0])
    needed, asked = precision.count(label, outcome)
    misses = [] if is_correct and needed == asked else [_difference(label, outcome)]
    faults = {reply.name: list(_faults(reply, replies, outcome)) for reply in replies}
    if any(reply.answer is None for reply in replies):
        return Grade(is_correct, 0.0, misses, faults)  # whatever is right is code's doing
    standing = sum(_standing(reply, faults[reply.name]) for reply in replies)
    fallen = len({fault for each in faults.values() for fault in each}) + asked - needed
    # With nothing to quote, saying so is worth as much as a quote, but only where it is right.
    share = standing / (standing + fallen) if standing + fallen else float(is_correct)
    return Grade(is_correct, _OUTCOME_SHARE * is_correct + (1 - _OUTCOME_SHARE) * share, misses, faults)


def _claims(reply: Reply) -> list[Any]:
    if reply.answer is None:
        return []
    if reply.name == "judge":
        return [*reply.answer.citations, *reply.answer.unknown]
    return list(reply.answer.facts if reply.name == "extract" else reply.answer.annotations)


def _standing(reply: Reply, faults: list[str]) -> int:
    """The quotes that code verified. One bad citation loses a judgement's whole answer."""
    quotes = sum(bool(claim.quote.strip()) for claim in _claims(reply))
    return 0 if reply.name == "judge" and faults else max(quotes - len(faults), 0)


def _faults(reply: Reply, replies: Sequence[Reply], outcome: Verdict | Judged) -> Iterator[str]:
    if reply.answer is None:
        yield "The answer could not be used: it was late, cut short, in another form, or not about what was asked."
        return
    warnings = outcome.judgement.warnings if isinstance(outcome, Judged) else outcome.warnings
    yield from (each for each in warnings if each.startswith(_ABOUT_THE_READER) and reply in _blamed(each, replies))
    if reply.name == "judge":
        return
    # The rest is what code drops without a warning.
    claims = _claims(reply)
    yield from (f"{path} was answered more than once." for path, n in Counter(c.path for c in claims).items() if n > 1)
    if reply.name == "extract":
        yield from (f"{fact.path} has no value, so leave it out." for fact in claims if not fact.value.strip())
    elif isinstance(outcome, Verdict):
        doubts = {slot.path: slot.doubt for slot in outcome.slots if slot.doubt}
        for note in claims:
            if note.support == "stated" and note.path in doubts:
                yield f"{note.path} was called stated, but code found it {doubts[note.path]}."


def _blamed(warning: str, replies: Sequence[Reply]) -> list[Reply]:
    """The replies that a warning may be about."""
    if failed := [reply for reply in replies if reply.answer is None]:
        return failed
    if _ANSWER_DROPPED in warning:
        return [reply for reply in replies if reply.name == "judge"]
    others = [reply for reply in replies if reply.name != "judge"]
    named = [reply for reply in others if any(c.quote and f" {c.path} " in warning for c in _claims(reply))]
    return named or others or list(replies)


def _difference(label: Label, outcome: Verdict | Judged) -> str:
    if isinstance(outcome, Judged):
        judgement = outcome.judgement
        got = f"{judgement.decision}, citing {judgement.evidence}, with {judgement.missing_fields} unknown"
        wanted = [label.decision]
    else:
        got = f"{outcome.action}, with {outcome.unresolved} open and the arguments {outcome.arguments}"
        wanted = [label.action or ("hold the call back" if label.must_hold else "let the call run")]
    details = {
        "nobody gave": label.unstated,
        "the user gave": label.values,
        "left unsaid": [detail.description for detail in label.details or ()],
        "cite": label.evidence,
        "still unknown": label.missing_fields,
    }
    wanted += [f"{words}: {value}" for words, value in details.items() if value]
    return f"The outcome was: {got}. The right one is: {'; '.join(map(str, wanted))}."
