"""How a user's message answers what the agent proposed."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Literal

from askgate.languages import load
from askgate.text.cues import Cue
from askgate.text.terms import count_words, is_unspaced

if TYPE_CHECKING:
    from askgate.text.doc import Doc

Reply = Literal["agrees", "rejects", "defers", "asks", "other"]

_LONGEST_STOCK_REPLY = 80  # characters
_ASIDE_DISTANCE = 40  # characters after a yes, from which on a "later" is about something else


def read_reply(doc: Doc) -> Reply:
    tags = doc.tags
    assents = [cue for cue in doc.cues if cue.tags & {"yes", "okay"} and _is_assent(doc, cue)]
    clear_yes = any("yes" in cue.tags for cue in assents)
    doubts = [cue for cue in doc.cues if cue.tags & {"complains", "defers"}]
    # "A bit steep, but go ahead" ends on a yes.
    if (
        clear_yes
        and doubts
        and assents[-1].start > doubts[-1].end
        and "break" in doc.tags_in(doubts[-1].end, assents[-1].start)
    ):
        return "agrees"
    if "defers" in tags and not (clear_yes and assents[0].start < doubts[0].start - _ASIDE_DISTANCE):
        return "defers"
    if doc.says_no() or ("complains" in tags and not (clear_yes and _is_another_matter(doc, assents[0], doubts[0]))):
        return "rejects"
    asks = "?" in doc.folded or ("question" in tags and doc.is_question(len(doc.folded) - 1, 0))
    if clear_yes or (assents and not (asks and _is_filler(doc, assents))):
        return "agrees"
    return "asks" if asks or ("inquiry" in tags and is_unspaced(doc.folded)) else "other"


@cache
def stock_phrase(name: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{words[name]})" for words in load("replies").values()))


def only_says(name: str, doc: Doc) -> bool:
    return len(doc.text) <= _LONGEST_STOCK_REPLY and bool(stock_phrase(name).fullmatch(doc.folded.strip(" .!。\n")))


def last_bare_no(doc: Doc) -> int:
    """Where the last "no" that answers something starts, or -1."""
    return next((cue.start for cue in reversed(doc.cues) if "no" in cue.tags and _is_bare(doc, cue)), -1)


def _is_bare(doc: Doc, no: Cue) -> bool:
    left, right = doc.clause(no.start, no.end)
    if count_words(doc.folded[left : no.start]) > (left == 0):
        return False
    rest = doc.folded[no.end : right].split(maxsplit=1)
    has_no_object = not rest or not count_words(rest[0]) or rest[0][0].isdigit()
    followed_by_cue = bool(doc.cues_in(no.end, min(right, no.end + 2)))
    opens_message = no.start == 0 and no.tags.isdisjoint(("lacks", "prohibits"))
    return has_no_object or followed_by_cue or opens_message


def _is_assent(doc: Doc, cue: Cue) -> bool:
    start, end = doc.clause(cue.start, cue.end)
    before = doc.tags_in(start, cue.start)
    if before & {"excludes", "prohibits", "lacks", "musing"}:
        return False
    if doc.is_question(cue.start, cue.end) and end >= doc.sentence(cue.start, cue.end)[1]:
        return "request" in before and "yes" in cue.tags and "inquiry" not in before
    # "Good" and "right" are assent only in a short clause about nothing else.
    return "yes" in cue.tags or count_words(doc.folded[start:end]) <= 3


def _is_another_matter(doc: Doc, assent: Cue, complaint: Cue) -> bool:
    """A later sentence may be about something else: "Yes, book it. The last one was too far" agrees."""
    start = doc.sentence(complaint.start, complaint.end)[0]
    return assent.end <= start and "break" not in doc.tags_in(start, complaint.start)


def _is_filler(doc: Doc, assents: list[Cue]) -> bool:
    """The "OK" of "OK, and what does it cost?" only takes the turn."""
    return all(doc.is_question(cue.start, cue.end) for cue in assents)
