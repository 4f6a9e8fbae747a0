"""A message's dialogue act: how it answers what came before."""

from typing import Literal

from askgate.text.cues import Cue
from askgate.text.scopes import is_inquiry, scopes_over
from askgate.text.segments import Segmented
from askgate.text.terms import count_words, group, listed, terms

DialogueAct = Literal["agrees", "rejects", "defers", "stops", "delegates", "asks", "thanks", "other"]

_REPLY_TAGS = frozenset({"yes", "okay", "no", "complains", "defers", "unsure", "pauses", "stops", "delegates"})
_COURTESIES = frozenset({"thanks", "request", "corrects"})
_IN_SHORT_ANSWERS = frozenset({"absent", "affirms", "inquiry", "concludes", "neutral"})  # "it is" and "has" are cues
_SHORT_CLAUSE = 3  # words
_LONGEST_BARE = 120  # characters


def read_act(text: Segmented) -> DialogueAct:
    """The first answer counts, unless the speaker turns: "A bit steep, but go ahead", "Yes. No, wait"."""
    act: DialogueAct | None = None
    first: Cue | None = None
    for cue in text.cues if not text.tags.isdisjoint(_REPLY_TAGS) else ():
        said = _act_of(text, cue)
        if said and (first is None or _overrides(text, first, act, cue, said)):
            act, first = said, cue
    asks = "?" in text.folded or text.is_question(len(text.folded) - 1, 0) or is_inquiry(text, len(text.folded) - 1)
    # The "OK" of "OK, and what does it cost?" only takes the turn.
    only_takes_turn = first and act == "agrees" and "yes" not in first.tags and text.is_question(first.start, first.end)
    if act and not only_takes_turn:
        return act
    return "asks" if asks else "thanks" if "thanks" in text.tags and is_bare(text) else "other"


def read_answer(text: Segmented) -> bool | None:
    """Yes or no to a question of fact, or None where the words are unsure, ask back, or say something else."""
    if "unsure" in text.tags or text.is_question(0, len(text.folded)):
        return None
    # "I haven't" and "Not yet" are denials with nothing else to deny.
    if "absent" in text.tags and is_bare(text) and all(cue.tags & _IN_SHORT_ANSWERS for cue in text.cues):
        return False
    if any("excludes" not in cue.tags and is_answering_no(text, cue) for cue in text.cues):
        return False
    if yes := next((cue for cue in text.cues if "affirms" in cue.tags and not text.words_in(0, cue.start)), None):
        is_alone = is_bare(text) and len(text.cues) == 1
        stresses_denial = text.has_tag("absent", yes.end, yes.end + 2)  # "Definitely never used"
        return True if is_alone or (read_act(text) == "agrees" and not stresses_denial) else None
    *opening, last = text.folded.strip(" .,!。，\n").split() or [""]
    return True if last in listed("short_yes") and not count_words(" ".join(opening)) else None


def is_bare(text: Segmented) -> bool:
    """Whether the message has no words but cues and fillers: "Good Hope" and "No. 5" are not bare."""
    return len(text.text) <= _LONGEST_BARE and terms(text.without_cues(0, len(text.folded))) <= group("fillers")


def only_says(tag: str, text: Segmented) -> bool:
    """Whether a cue with the tag is all of it, courtesies aside: "Oh, never mind", but not "Cancel the latest"."""
    cues = [cue for cue in text.cues if tag in cue.tags]
    if not cues or not is_bare(text) or any(cue.tags.isdisjoint(_REPLY_TAGS | _COURTESIES) for cue in text.cues):
        return False
    return not any(scope.category == "prohibited" for cue in cues for scope in scopes_over(text, cue.start, cue.end))


def says_no(text: Segmented) -> bool:
    """Whether a "no" answers something, whatever the speaker goes on to say."""
    return "no" in text.tags and any(is_answering_no(text, cue) for cue in text.cues)


def is_answering_no(text: Segmented, cue: Cue) -> bool:
    """As against the "no" of "no sugar"."""
    if "no" not in cue.tags:
        return False
    left, right = text.clause(cue.start, cue.end)
    if text.words_in(left, cue.start) > (left == 0):
        return False
    rest = text.folded[cue.end : right].split(maxsplit=1)
    has_no_object = not rest or not count_words(rest[0]) or rest[0][0].isdigit()
    opens_message = cue.start == 0 and cue.tags.isdisjoint(("lacks", "prohibits"))
    return has_no_object or opens_message or bool(text.cues_in(cue.end, min(right, cue.end + 2)))


def _act_of(text: Segmented, cue: Cue) -> DialogueAct | None:
    tags = cue.tags
    if tags.isdisjoint(_REPLY_TAGS):
        return None
    start, end = text.clause(cue.start, cue.end)
    stands_alone = terms(text.without_cues(start, end)) <= group("fillers")
    # "Cancel" is as often a request.
    if "stops" in tags and stands_alone and ("undoes" not in tags or (is_bare(text) and "yes" not in text.tags)):
        return "stops"
    if "delegates" in tags and stands_alone:
        return "delegates"
    if "defers" in tags or "unsure" in tags or ("pauses" in tags and stands_alone and is_bare(text)):
        return "defers"
    if "complains" in tags or is_answering_no(text, cue):
        return "rejects"
    if tags.isdisjoint(("yes", "okay")):
        return None
    if any(scope.category in ("negated", "prohibited") for scope in scopes_over(text, cue.start, cue.end)):
        return "rejects" if stands_alone else None
    if text.is_question(cue.start, cue.end) and end >= text.sentence(cue.start, cue.end)[1]:
        return (
            "agrees"
            if "yes" in tags
            and text.has_tag("request", start, cue.start)
            and not text.has_tag("inquiry", start, cue.start)
            else None
        )
    # "Good" and "right" are assent only in a short clause about nothing else.
    is_assent = "yes" in tags or text.words_in(start, end) <= _SHORT_CLAUSE
    return "agrees" if is_assent and not is_inquiry(text, cue.start) else None


def _overrides(text: Segmented, first: Cue, act: DialogueAct | None, cue: Cue, said: DialogueAct) -> bool:
    turns = text.has_tag("contrast", first.end, cue.end)
    if said == "agrees":
        return "yes" in cue.tags and (act == "agrees" or turns)
    if act == "agrees":
        # A later sentence may be about something else: "Yes, book it. The last one was too far" agrees.
        is_aside = "yes" in first.tags and first.end <= text.sentence(cue.start, cue.end)[0] and not turns
        is_aside = is_aside or (
            "yes" in first.tags and "unsure" in cue.tags and text.words_in(first.end, cue.start) > 1
        )
        return not is_aside or "no" in cue.tags or said == "stops"
    return said in ("stops", "defers") and act != "stops"
