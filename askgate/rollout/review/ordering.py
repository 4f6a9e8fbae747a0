"""The order in which calls are shown: the most informative first, with a random sample spread among them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from askgate.errors import InputError
from askgate.gate import ACTION_PATH, Settings
from askgate.inputs.hints import HINTS_KEY
from askgate.modules.digests import digest
from askgate.rollout.review.candidates import Candidate

_NEAR = 0.6  # of `_nearness`, above which the page gives it as the reason
_RARE = 0.05  # of all calls


@dataclass(frozen=True, slots=True)
class QueuedCall:
    call: Candidate
    is_random: bool
    reason: str


def check_share(share: float) -> None:
    if not 0 <= share <= 1:
        raise InputError(f"The random share is {share!r}. Give a number from 0 to 1, such as 0.2.")


def in_order(
    calls: Iterable[Candidate], settings: Settings, share: float, seed: int, drawn: Mapping[str, bool]
) -> list[QueuedCall]:
    """Each call once. Whole runs are drawn for the sample, so that tuning sees no part of one.

    `drawn` says, for each run that has labels already, whether it is in the sample. That stands under any seed.
    """
    check_share(share)
    sample: list[Candidate] = []
    others: list[Candidate] = []
    for call in sorted({call.id: call for call in calls}.values(), key=lambda call: _lot(seed, "call", call.id)):
        (sample if drawn.get(call.run, _lot(seed, "run", call.run) < share) else others).append(call)
    random = [QueuedCall(call, True, "Drawn at random") for call in sample]
    # Each list advances at its own pace, so wherever the labelling stops, about `share` of it is random.
    places = [((place + 1) / (share or 1), each) for place, each in enumerate(random)]
    places += [((place + 1) / (1 - share or 1), each) for place, each in enumerate(_by_information(others, settings))]
    return [each for _, each in sorted(places, key=lambda pair: pair[0])]


def _lot(*names: object) -> float:
    return int(digest(*names)[:12], 16) / 16**12


def _by_information(calls: Sequence[Candidate], settings: Settings) -> list[QueuedCall]:
    near = {call.id: _nearness(call, settings) for call in calls}
    calls = sorted(calls, key=lambda call: -near[call.id])
    rules, tools = _Novelty(calls, _deciding_rule), _Novelty(calls, lambda call: call.tool)

    def reason(call: Candidate) -> str:
        if near[call.id] > _NEAR:
            return "Near the threshold"
        return rules.reason(call, "rule") or tools.reason(call, "tool") or "Like earlier calls"

    ranked = sorted(calls, key=lambda call: -(near[call.id] + rules.score(call) + tools.score(call)))
    return [QueuedCall(call, False, reason(call)) for call in ranked]


class _Novelty:
    """How much a call adds to those of its sort before it, from 0 to 1: most for the first of a rare sort."""

    def __init__(self, calls: Sequence[Candidate], sort_of: Callable[[Candidate], str]) -> None:
        self._sort_of = sort_of
        self._counts: Counter[str] = Counter()
        self._ranks: dict[str, int] = {}
        for call in calls:
            self._counts[sort_of(call)] += 1
            self._ranks[call.id] = self._counts[sort_of(call)]

    def score(self, call: Candidate) -> float:
        return (1 / self._ranks[call.id] + 1 / self._counts[self._sort_of(call)]) / 2

    def reason(self, call: Candidate, noun: str) -> str | None:
        if self._counts[self._sort_of(call)] <= _RARE * len(self._ranks):
            return f"A rare {noun}"
        return f"The first call for this {noun}" if self._ranks[call.id] == 1 else None


def _nearness(call: Candidate, settings: Settings) -> float:
    """1 where the least change of a threshold would turn the verdict, and 0 where it is half the scale away."""
    verdict = call.verdict
    is_irreversible = call.inputs["tool"][HINTS_KEY]["irreversible"]
    accept = settings.accept_irreversible if is_irreversible else settings.accept_reversible
    confidences = [slot.confidence for slot in verdict.slots if slot.confidence is not None]
    gaps = [abs(min(confidences) - accept)] if confidences else []
    if verdict.uncertainty and not verdict.red_line:
        gaps.append(abs(verdict.uncertainty - settings.high))
    return max(1 - 2 * min(gaps, default=1.0), 0.0)


def _deciding_rule(call: Candidate) -> str:
    """The rule of the slot that held the call, or else of the least confident one."""
    verdict = call.verdict
    slots = [slot for slot in verdict.slots if slot.path in verdict.unresolved]
    slots = slots or [slot for slot in verdict.slots if slot.rule and slot.path != ACTION_PATH]
    weakest = min(slots, key=lambda slot: 1.0 if slot.confidence is None else slot.confidence, default=None)
    return f"{verdict.action} {weakest and (weakest.rule or weakest.doubt)}"
