"""Whether the user has switched a yes-or-no argument on or off."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.stance import is_inquiry
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.wording import locate
from askgate.text.doc import Doc, Mention
from askgate.text.terms import character_terms, count_words, group, is_unspaced

_NEGATING = frozenset({"excludes", "prohibits", "lacks", "unwanted", "off"})
_NEGATING_AFTER = frozenset({"needless", "dropped", "off", "no"})


def read_flag(call: Call, target: Target) -> Mention | None:
    """The user's latest word on the flag. It is `loose` where only some of the flag's words were used."""
    named, described = _telling_terms(call, target)
    for doc in reversed(call.conversation.user):
        if not call.effort.read(doc):
            break
        if mention := _said_in(call, target, doc, named, described):
            return mention
        prompt = call.conversation.prompt_for(doc)
        if prompt and prompt.folded.rstrip().endswith("?") and doc.reply in ("agrees", "rejects"):
            asked = _said_in(call, target, prompt, named, described)
            if asked and (doc.reply == "agrees" or prompt.is_question(asked.start, asked.end)):
                start, end = doc.clause(0, 0)
                return Mention(doc, start, end, asked.value == (doc.reply == "agrees"), loose=True)
    return None


def _telling_terms(call: Call, target: Target) -> tuple[frozenset[str], frozenset[str]]:
    """The terms of the flag's name and of its description that neither the tool nor another field accounts for."""
    topic = target.topic
    elsewhere = {*call.act.name_terms, *call.act.verbs, *group("negative")}
    for other in call.targets:
        if other.topic is not topic:
            elsewhere |= other.topic.name_terms
            if other.shape == "flag":
                elsewhere |= other.topic.terms - topic.name_terms
    return topic.name_terms - elsewhere, topic.terms - topic.name_terms - elsewhere


def _said_in(call: Call, target: Target, doc: Doc, named: frozenset[str], described: frozenset[str]) -> Mention | None:
    if target.topic.name_terms & group("rehearsal") and "rehearsal" in doc.tags:
        cue = next(cue for cue in reversed(doc.cues) if "rehearsal" in cue.tags)
        asked = Mention(doc, cue.start, cue.end)
        return Mention(doc, cue.start, cue.end, not _is_negated(asked, False))
    by_name, by_description = named & doc.terms, described & doc.terms
    if not by_name and not by_description:
        return _switch(doc) if not named and doc.role == "user" else None
    values = [
        mention
        for other in call.heard
        if other.shape in ("code", "name")
        for mention in other.said[-2:]
        if mention.doc is doc and not mention.loose
    ]
    inside = {
        term
        for term in by_name | by_description
        if all(any(m.start <= start and end <= m.end for m in values) for start, end in doc.term_spans.get(term, ()))
    }
    by_name, by_description = by_name - inside, by_description - inside
    hits = by_name | by_description
    careful = target.act.changes_things
    enough = len(by_name) * 2 >= len(named) > 0 or len(hits) >= 2 or (hits and (len(described) <= 2 or not careful))
    deed = target.topic.name_terms & group("removes")
    if not enough or (
        careful
        and deed
        and deed.isdisjoint(doc.terms | character_terms(doc.folded))
        and doc.tags.isdisjoint(("keeps", "kept"))
    ):
        return None
    mention = locate(doc, by_name or hits, None)
    only_asked = (
        doc.role == "user" and not doc.tags.isdisjoint(("inquiry", "musing")) and is_inquiry(doc, mention.start)
    )
    if careful and only_asked:
        return None
    negated = _is_negated(mention, bool(deed))
    # "No HTML" switches `no_html` on, and so does "strip the HTML".
    mention.value = True if "negative" in target.topic.named and negated else not negated
    mention.loose = only_asked or ((not named or by_name != named) and not (careful and len(hits) >= 2))
    return mention


def _switch(doc: Doc) -> Mention | None:
    """A bare "turn it off", for a flag that is the whole point of its tool."""
    cue = next((cue for cue in reversed(doc.cues) if cue.tags & {"on", "off"}), None)
    return Mention(doc, cue.start, cue.end, "on" in cue.tags, loose=True) if cue else None


def _is_negated(mention: Mention, removes: bool) -> bool:
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    # "I have no car and I have a garden": a new subject ends the negation.
    start = max([start, *(cue.start for cue in doc.cues_in(start, mention.start) if "rejoins" in cue.tags)])
    negations = 0
    for cue in doc.cues_in(start, end):
        if cue.start < mention.end:
            gap = count_words(doc.folded[cue.end : mention.start])
            weak = cue.tags.isdisjoint(("prohibits", "unwanted")) and ("lacks" in cue.tags or "off" in cue.tags)
            reach = (1 if weak else 4) + is_unspaced(doc.folded[cue.start : cue.end]) * (not weak)
            negations += gap <= reach and bool(cue.tags & _NEGATING or (removes and "keeps" in cue.tags))
        elif count_words(doc.folded[mention.end : cue.start]) <= 2:
            ends_clause = count_words(doc.folded[cue.end : end]) <= ("needless" in cue.tags or "prohibits" in cue.tags)
            negations += ends_clause and bool(
                cue.tags & (_NEGATING_AFTER | {"prohibits"}) or (removes and "kept" in cue.tags)
            )
    return negations > 0
