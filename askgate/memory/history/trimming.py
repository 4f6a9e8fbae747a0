"""Which messages of a thread to show the agent's model. No I/O."""

import json
from collections.abc import Callable, Sequence
from math import ceil

from askgate.inputs.limits import size_of
from askgate.memory.history.matching import call_key
from askgate.memory.history.records import Stored, as_chat

_TOKENS_PER_MESSAGE = 4  # its role and the marks around it


def estimate_tokens(text: str) -> int:
    """A token for four ASCII characters, and one for every two further bytes: 1.25 for a Chinese character."""
    return ceil(len(text) / 4 + (size_of(text) - len(text)) / 2)


def in_reading_order(view: Sequence[Stored]) -> list[Stored]:
    """The system prompt, then summaries, then the rest: either may have been stored late."""
    systems = [place for place, each in enumerate(view) if each.message.role == "system"]
    prompt = {view[place].seq for count, place in enumerate(systems) if place == systems[0] + count}
    return sorted(view, key=lambda each: 0 if each.seq in prompt else 1 if each.message.role == "summary" else 2)


def exchanges(view: Sequence[Stored]) -> list[list[Stored]]:
    """The dialogue in the smallest runs that part no call from its result."""
    dialogue = [each for each in view if each.message.role not in ("system", "summary")]
    ends = list(range(len(dialogue)))
    for call, result in calls_and_results(dialogue):
        ends[call] = result
    runs: list[list[Stored]] = []
    end = -1
    for place, each in enumerate(dialogue):
        if place > end:
            runs.append([])
        runs[-1].append(each)
        end = max(end, ends[place])
    return runs


def calls_and_results(stored: Sequence[Stored]) -> list[tuple[int, int]]:
    """The place of each result's call, with its own."""
    made, pairs = {}, []
    for place, each in enumerate(stored):
        made.update({call_key(call): place for call in each.message.calls})
        if each.message.answers and (key := call_key(each.message.answers)) in made:
            pairs.append((made[key], place))
    return pairs


def fitting(view: Sequence[Stored], max_tokens: int, count_tokens: Callable[[str], int]) -> set[int]:
    """The system messages and the newest exchange, whatever they cost; then summaries and older ones while they fit."""

    def cost(run: Sequence[Stored]) -> int:
        return sum(count_tokens(_text_of(each)) + _TOKENS_PER_MESSAGE for each in run)

    runs = exchanges(view)
    kept = [each for each in view if each.message.role == "system"] + (runs.pop() if runs else [])
    left = max_tokens - cost(kept)
    for summary in (each for each in reversed(view) if each.message.role == "summary"):
        if (price := cost([summary])) <= left:
            kept.append(summary)
            left -= price
    while runs and (left := left - cost(runs[-1])) >= 0:
        kept += runs.pop()
    return {each.seq for each in kept}


def newest(view: Sequence[Stored], count: int) -> set[int]:
    """The system messages and the last `count` others, with the calls that those answer."""
    runs, kept = exchanges(view), set[int]()
    while runs and len(kept) < count:
        kept.update(each.seq for each in runs.pop())
    return kept | {each.seq for each in view if each.message.role == "system"}


def _text_of(stored: Stored) -> str:
    chat = as_chat(stored.message)
    calls = (json.dumps(call["function"], ensure_ascii=False) for call in chat.get("tool_calls", ()))
    return "\n".join([chat["content"], *calls])
