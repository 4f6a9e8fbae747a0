"""Telling apart the ways in which hosts rewrite a text: an edit, a summary, a result cut short."""

import json
import re
from functools import partial

from askgate.languages import pattern
from askgate.text.folding import fold

_OPENING = 200  # characters
_SAMPLE = 2_000
_ALIKE = 0.6
_MOST_CHANGED_LINES = 20
_pattern = partial(pattern, "history", flags=re.IGNORECASE)


def opens_as_summary(text: str) -> bool:
    return bool(_pattern("summary_openers").match(re.sub(r"^[\W_]+", "", fold(text[:_OPENING]))))


def resembles(one: str, other: str) -> bool:
    """Whether most of their pairs of letters are shared, which needs no spaces between words."""
    first, second = _letter_pairs(one), _letter_pairs(other)
    return 2 * len(first & second) > _ALIKE * (len(first) + len(second))


def is_cut_short(result: str, whole: str) -> bool:
    """Whether a framework cleared or truncated the result to save room, which does not make it untrue."""
    if whole.startswith(result.rstrip()):
        return not result.strip() or not _is_data(result)
    if _is_data(result):
        return len(result) < len(whole) and "..." in result and "..." not in whole
    elisions = _pattern("elisions")
    return bool(elisions.search(result)) and (len(result) < len(whole) or not elisions.search(whole))


def split_addition(prompt: str, before: str) -> tuple[str, str]:
    """`prompt` without the text that was added to it since it read `before`, and that text."""
    if before and before in prompt:
        return before, prompt.replace(before, "", 1).strip()
    old, lines = dict.fromkeys(before.splitlines()), prompt.splitlines()
    present = set(lines)
    changed = [line for line in old if line not in present][:_MOST_CHANGED_LINES]
    kept: list[str] = []
    added: list[str] = []
    for line in lines:
        if line in old:
            kept.append(line)
        elif changed and not opens_as_summary(line) and resembles(line, changed[0]):
            kept.append(line)
            del changed[0]
        else:
            added.append(line)
    if not "".join(kept).strip():  # another prompt altogether
        start = next((index for index, line in enumerate(lines) if opens_as_summary(line + "\n")), len(lines))
        kept, added = lines[:start], lines[start:]
    addition = "\n".join(added).strip()
    return ("\n".join(kept).strip(), addition) if addition else (prompt, "")


def _letter_pairs(text: str) -> set[str]:
    plain = fold(text[:_SAMPLE])
    return {plain[index : index + 2] for index in range(len(plain) - 1)}


def _is_data(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
