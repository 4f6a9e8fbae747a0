"""The few details worth asking about. They depend on the request alone, so answers can only shorten the list."""

from collections.abc import Mapping
from statistics import fmean

from askgate.modules.local.heads import Head
from askgate.modules.local.models import Models
from askgate.modules.local.open_requests.catalogue import Detail, details, pattern
from askgate.modules.local.open_requests.exchange import is_greeting
from askgate.modules.local.open_requests.features import MATTERS, VAGUE, form, lacks, meaning, signs
from askgate.modules.local.open_requests.given import NamedThings
from askgate.modules.threshold_shift import ThresholdShift

_MOST_DETAILS = 3  # one round of questions
_CANDIDATES = 5  # a request that gives its likeliest details is not asked for ever less likely ones
_LEAST_CHANCE = 0.15  # for a detail that no word of the request points to
_LAST_RESORT = "focus"


def choose_details(
    request: NamedThings, models: Models, heads: Mapping[str, Head], threshold_shift: ThresholdShift
) -> list[Detail]:
    """What the request leaves unsaid, most important first; nothing if it is clear."""
    needed = [detail for detail in details() if lacks(request, detail)]
    if _has_one_answer(request):
        return needed
    [vector] = models.embed([request.doc.text])
    meant = meaning(vector)
    if not needed and not heads[VAGUE].suspects(meant | form(request), threshold_shift):
        return []
    chances = {}
    for detail, seen in zip(details(), signs(request, vector, models), strict=True):
        judges = [heads[name] for name in (MATTERS, f"{MATTERS}.{detail.name}") if name in heads]
        chance = fmean(head.chance(meant | seen) for head in judges)
        if seen["topical"] or chance >= _LEAST_CHANCE:
            chances[detail] = chance
    ranked = sorted(chances, key=lambda detail: -chances[detail] * detail.severity)[:_CANDIDATES]
    likely = [*needed, *ranked] or [detail for detail in details() if detail.name == _LAST_RESORT]
    replaced = {name for detail in likely for name in detail.replaces}
    unsaid = [detail for detail in dict.fromkeys(likely) if detail.name not in replaced and not request.gives(detail)]
    return unsaid[: max(_MOST_DETAILS, len(needed))]


def _has_one_answer(request: NamedThings) -> bool:
    """No preference of the user's changes a sum, what will happen, or the reply to hello."""
    is_sum = bool(pattern("cues", "sum").fullmatch(request.folded.strip(" .?。")))
    return is_sum or is_greeting(request.doc) or bool(pattern("cues", "predicting").match(request.folded))
