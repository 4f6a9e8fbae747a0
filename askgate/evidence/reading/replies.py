"""How a user's message answers what the agent proposed."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Literal

from askgate.evidence.reading.cues import Cue
from askgate.evidence.reading.terms import count_words, is_unspaced
from askgate.languages import load

if TYPE_CHECKING:
    from askgate.evidence.reading.passage import Passage

Reply = Literal["agrees", "rejects", "defers", "asks", "other"]

_LONGEST_STOCK_REPLY = 80  # characters
_ASIDE_DISTANCE = 40  # characters after a yes, from which on a "later" is about something else


def read_reply(passage: Passage) -> Reply:
    tags = passage.tags
    assents = [cue for cue in passage.cues if cue.tags & {"yes", "okay"} and _is_assent(passage, cue)]
    clear_yes = any("yes" in cue.tags for cue in assents)
    doubts = [cue for cue in passage.cues if cue.tags & {"complains", "defers"}]
    # "A bit steep, but go ahead" ends on a yes.
    if (
        clear_yes
        and doubts
        and assents[-1].start > doubts[-1].end
        and "break" in passage.tags_in(doubts[-1].end, assents[-1].start)
    ):
        return "agrees"
    if "defers" in tags and not (clear_yes and assents[0].start < doubts[0].start - _ASIDE_DISTANCE):
        return "defers"
    if passage.says_no() or (
        "complains" in tags and not (clear_yes and _is_another_matter(passage, assents[0], doubts[0]))
    ):
        return "rejects"
    asks = "?" in passage.folded or ("question" in tags and passage.is_question(len(passage.folded) - 1, 0))
    if clear_yes or (assents and not (asks and _is_filler(passage, assents))):
        return "agrees"
    return "asks" if asks or ("inquiry" in tags and is_unspaced(passage.folded)) else "other"


@cache
def stock_phrase(name: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{words[name]})" for words in load("replies").values()))


def only_says(name: str, passage: Passage) -> bool:
    return len(passage.text) <= _LONGEST_STOCK_REPLY and bool(
        stock_phrase(name).fullmatch(passage.folded.strip(" .!。\n"))
    )


def last_bare_no(passage: Passage) -> int:
    """Where the last "no" that answers something starts, or -1."""
    return next((cue.start for cue in reversed(passage.cues) if "no" in cue.tags and _is_bare(passage, cue)), -1)


def _is_bare(passage: Passage, no: Cue) -> bool:
    left, right = passage.clause(no.start, no.end)
    if count_words(passage.folded[left : no.start]) > (left == 0):
        return False
    rest = passage.folded[no.end : right].split(maxsplit=1)
    has_no_object = not rest or not count_words(rest[0]) or rest[0][0].isdigit()
    followed_by_cue = bool(passage.cues_in(no.end, min(right, no.end + 2)))
    opens_message = no.start == 0 and no.tags.isdisjoint(("lacks", "prohibits"))
    return has_no_object or followed_by_cue or opens_message


def _is_assent(passage: Passage, cue: Cue) -> bool:
    start, end = passage.clause(cue.start, cue.end)
    before = passage.tags_in(start, cue.start)
    if before & {"excludes", "prohibits", "lacks", "musing"}:
        return False
    if passage.is_question(cue.start, cue.end) and end >= passage.sentence(cue.start, cue.end)[1]:
        return "request" in before and "yes" in cue.tags and "inquiry" not in before
    # "Good" and "right" are assent only in a short clause about nothing else.
    return "yes" in cue.tags or count_words(passage.folded[start:end]) <= 3


def _is_another_matter(passage: Passage, assent: Cue, complaint: Cue) -> bool:
    """A later sentence may be about something else: "Yes, book it. The last one was too far" agrees."""
    start = passage.sentence(complaint.start, complaint.end)[0]
    return assent.end <= start and "break" not in passage.tags_in(start, complaint.start)


def _is_filler(passage: Passage, assents: list[Cue]) -> bool:
    """The "OK" of "OK, and what does it cost?" only takes the turn."""
    return all(passage.is_question(cue.start, cue.end) for cue in assents)
