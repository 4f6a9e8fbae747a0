"""Whether a value still holds, after all that the user said later."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.fit import HINT, NAMED
from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc, Mention
from askgate.text.terms import count_words

_LONGEST_BARE = 200  # characters, as are the next four
_LONGEST_PLAIN_CHANGE = 150
_CONTRAST_REACH = 12
_LONGEST_WORD = 20
_LONGEST_FRAME = 30


def replacement(call: Call, target: Target, mention: Mention) -> Mention | None:
    """The user's latest value for this field, if it came after `mention` and is another."""
    for doc in reversed(call.conversation.user):
        if doc.index < mention.doc.index or not call.effort.search(doc.text):
            break
        reverts = doc is not mention.doc and "reverts" in doc.tags and _speaks_of(call, target, doc)
        if reverts and (first := _first_value(call, target, mention, doc)):
            return None if first is mention else first
        if not _may_replace(target, mention, doc):
            continue
        for rival in reversed(call.rivals(target, doc)):
            is_later = rival.position > mention.position
            if is_later and call.is_firm(target, rival) and _replaces(call, target, mention, rival):
                return rival
    return None


def _may_replace(target: Target, mention: Mention, doc: Doc) -> bool:
    if doc is mention.doc and not _corrects(doc, mention.end):
        return False
    if target.shape not in ("code", "name") or _corrects(doc, 0) or _moves_freely(target):
        return True
    is_one_word = " " not in doc.folded.strip()
    return is_one_word or (target.shape == "name" and _frame(mention) in doc.folded)


def _is_bare(rival: Mention) -> bool:
    """A message that is nothing but a value, after an earlier one, corrects it."""
    folded = rival.doc.folded
    return (
        len(folded) < _LONGEST_BARE
        and count_words(folded[: rival.start] + " " + folded[rival.end :]) == 0
        and "?" not in folded
        and "and" not in rival.doc.tags
    )


def _concludes(doc: Doc) -> bool:
    """A closing "then" draws a new conclusion: "eu-west-1 then"."""
    return "concludes" in doc.tags and any(
        "concludes" in cue.tags and not doc.folded[cue.end :].strip(" .!。") for cue in doc.cues[-1:]
    )


def _corrects(doc: Doc, start: int) -> bool:
    if not start:
        return "corrects" in doc.tags or _concludes(doc) or "change" in doc.tags or doc.says_no()
    return doc.has_tag("corrects", start) or doc.says_no(start)


def _moves_freely(target: Target) -> bool:
    """People change a place, a day or a choice just by naming another. Another identifier is usually one more job."""
    return (
        target.shape in ("date", "time", "label")
        or target.is_address
        or (target.shape == "name" and target.names_a_place)
    )


def _replaces(call: Call, target: Target, mention: Mention, rival: Mention) -> bool:
    doc = rival.doc
    same_message = doc is mention.doc
    sentence = doc.sentence(rival.start, rival.end)
    if same_message:
        corrected = doc.has_tag("corrects", mention.end, sentence[1]) or doc.says_no(mention.end)
    else:
        corrected = _corrects(doc, 0) or (_is_bare(rival) and call.conversation.prompt_for(doc) is None)
    if not (same_message or corrected) and "contrast" in doc.tags_in(
        max(0, rival.start - _CONTRAST_REACH), rival.start
    ):
        prompt = call.conversation.prompt_for(doc)  # "Yes, but eight is plenty"
        corrected = prompt is not None and bool(call.mentions(target, prompt))
    if same_message and not corrected:
        return False
    if doc.has_tag("stands", rival.end) and doc.has_tag("no", rival.end):
        return False  # "I thought of 30, but no, keep it"
    if "adds" in doc.tags_in(*sentence) and "corrects" not in doc.tags_in(*sentence):
        return False
    fit = call.fit(target, rival)
    if fit < 0 or (target.in_list and not corrected):
        return False
    for peer in call.peers(target):
        if peer.takes_same_sort(target):
            peer_fit = call.fit(peer, rival)
            if peer_fit > fit or (peer_fit == fit and not corrected and peer.topic.role):
                return False
    if target.shape == "number":
        return _is_the_same_measure(call, call.peers(target), mention, rival, fit, corrected)
    if _moves_freely(target):
        return corrected or not rival.loose or fit > 0
    if target.shape == "name" and not corrected:
        return _frame(mention) == _frame(rival) and not same_message
    if target.shape == "name":
        same_frame = _word_before(mention) == _word_before(rival)
        return fit > 0 or same_frame or not call.setting(rival).lead - doc.cue_terms
    return corrected


def _is_the_same_measure(
    call: Call, peers: list[Target], mention: Mention, rival: Mention, fit: float, corrected: bool
) -> bool:
    old, new = call.setting(mention).noun, call.setting(rival).noun
    units = [each.quantity.unit if each.quantity else None for each in (mention, rival)]
    if rival.quantity and rival.quantity.kind != "number":
        return False
    if fit >= NAMED or (old & new and (corrected or not units[1])):
        return True
    if units[1] and units[0] != units[1] and fit <= 0:
        return False
    new_subject = call.setting(rival).lead - call.setting(mention).lead - rival.doc.cue_terms - call.act.terms
    bare = not new - rival.doc.cue_terms or units[1] is not None
    # Before an action, a later number that nothing else accounts for is a change until shown otherwise.
    is_unexplained = (
        call.act.changes_things and not any(peer.raw is None for peer in peers) and not _is_about_another(call, rival)
    )
    is_worded_alike = (fit >= HINT and not units[1]) or _word_before(mention) == _word_before(rival)
    return bare and (corrected or is_unexplained or (is_worded_alike and not new_subject))


def _is_about_another(call: Call, rival: Mention) -> bool:
    """A long message, a question or a price has other reasons to hold a number."""
    doc = rival.doc
    is_pronoun = rival.value == 1 and not rival.text[0].isdigit()
    return (
        is_pronoun
        or len(doc.text) > _LONGEST_PLAIN_CHANGE
        or doc.is_question(rival.start, rival.end)
        or "afterwards" in doc.tags
    )


def _word_before(mention: Mention) -> str:
    before = mention.doc.folded[max(0, mention.start - _LONGEST_WORD) : mention.start].rstrip()
    return before[-1:] if not before[-1:].isascii() else before.rpartition(" ")[2]


def _frame(mention: Mention) -> str:
    """The two words that lead up to a value. Said again with another value, they replace it."""
    before = mention.doc.folded[max(0, mention.start - _LONGEST_FRAME) : mention.start].split()
    return " ".join(before[-2:]) if len(before) >= 2 else "\0"


def _speaks_of(call: Call, target: Target, doc: Doc) -> bool:
    """Going back to the first value is about every field, unless the passage names one."""
    call.effort.scan(len(call.targets))
    named = [other for other in call.targets if other.topic.name_terms & doc.terms]
    return (not named or target in named) and not find_candidates(target, doc)


def _first_value(call: Call, target: Target, mention: Mention, before: Doc) -> Mention | None:
    """The first value that the user gave for the field: `mention`, if it is the call's."""
    for doc in call.conversation.user:
        if doc.index >= before.index or call.effort.is_spent:
            break
        own = [said for said in target.said if said.doc is doc][:1]
        rivals = [rival for rival in call.rivals(target, doc) if call.fit(target, rival) >= 0]
        if first := min(own + rivals, key=lambda each: each.start, default=None):
            return mention if first in own else first
    return None
