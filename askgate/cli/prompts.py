"""A verdict's questions, put to whoever is at standard input."""

import sys
from collections.abc import Iterator
from typing import Any

from askgate.cli.terminal import plain, show
from askgate.errors import InputError
from askgate.gate import ACTION_PATH, Question, Verdict


def ask_each(verdict: Verdict, *, stderr: bool) -> Iterator[tuple[str, Any]]:
    """A path and its answer for each question, None for a blank line. It stops early at the end of input."""
    for question in verdict.questions:
        choices = numbered_choices(question)
        labels = question.labels or question.options
        menu = (plain(f"  {number}. {label}") for number, label in zip(choices, labels, strict=False))
        show(plain(question.text, "bold"), *menu, stderr=stderr)
        if not (line := _read_line(stderr)):
            return
        answer = line.removeprefix("\ufeff").strip()
        yield question.slot, choices.get(answer, answer or None)


def numbered_choices(question: Question) -> dict[str, str]:
    """None where "2" could be the value itself, as among amounts or seats, and none for consent, which takes a word."""
    labels = question.labels or question.options
    are_words = all(
        isinstance(option, str) and (not any(map(str.isnumeric, option)) or (label != option and len(option) > 2))
        for option, label in zip(question.options, labels, strict=True)
    )
    if question.slot == ACTION_PATH or len(question.options) < 2 or not are_words:
        return {}
    return {str(number): option for number, option in enumerate(question.options, 1)}


def _read_line(stderr: bool) -> str:
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        print("> ", end="", file=sys.stderr if stderr else sys.stdout, flush=True)
    try:
        return sys.stdin.buffer.readline().decode(sys.stdin.encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"standard input: an answer is not {error.encoding} text. Send it in that encoding.") from None
