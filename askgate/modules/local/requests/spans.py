"""Proposals that are the conversation's own words: names, phrases, quantities, codes."""

from math import log

from askgate.evidence.filling.candidates import Candidate, is_worded, takes_words
from askgate.evidence.filling.labels import best_other_fit, label_fit
from askgate.evidence.filling.lookalikes import is_region
from askgate.evidence.filling.naming import names_nothing
from askgate.evidence.filling.phrases import Phrase, find_chunks, trim
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.languages import DEFAULT_LANGUAGE
from askgate.modules.local.phrasing import question_for, subject_of
from askgate.modules.local.requests.history import by_history
from askgate.modules.local.requests.reading import SpanExtraction, SpanProposal, lead_over
from askgate.text.doc import Mention
from askgate.text.names import is_place
from askgate.text.patterns import STREET_ADDRESS
from askgate.text.terms import count_words, group, is_unspaced, terms

ANSWERED, UNANSWERED = "span", "span_without_answers"

_MOST_QUESTIONS = 8
_ANSWERS = 4  # for each question
_FAINT_ANSWER = -4.0
_NO_ANSWER = -12.0  # the score of a span that is not among them

Answers = list[tuple[Mention, float]]


def propose_spans(reading: SpanExtraction, targets: list[Target]) -> list[SpanProposal]:
    found = {target: _candidates(reading, target) for target in targets}
    answers = _answers(reading, [target for target in targets if found[target] or takes_words(target)])
    for target, answered in answers.items():
        found[target] += _from_answers(reading, target, answered, found[target])
    # An answering model has already chosen among the plain noun phrases.
    found = {
        target: [
            each
            for each in candidates
            if not (target in answers and each.origin in ("chunk", "linked"))
            or _overlap(each, answers[target]) > _NO_ANSWER
        ]
        for target, candidates in found.items()
    }
    for target in targets:
        found[target] = [each for each in found[target] if _is_fit(reading, target, each, answers.get(target, []))]
    every = [each for candidates in found.values() for each in candidates]
    if not every:
        return []
    fields = list(dict.fromkeys(subject_of(target.field) for target in reading.call.targets[:40] + targets))
    reading.embed([*fields, *(text for each in every for text in _views(reading, each) if text)])
    proposals = []
    for target, candidates in found.items():
        own = [
            SpanProposal(
                target,
                each,
                ANSWERED if target in answers else UNANSWERED,
                _by_code(reading, target, each)
                | by_history(target, each, candidates)
                | _by_likeness(reading, target, each, fields)
                | _by_answers(target, each, answers),
            )
            for each in candidates
        ]
        for proposal in own:
            proposal.features["rivals"] = log(len(own))
            for name in ("value_like", "setting_like"):
                proposal.features[f"{name}_behind"] = lead_over(
                    proposal.features[name], (other.features[name] for other in own)
                )
        proposals += own
    return proposals


def _candidates(reading: SpanExtraction, target: Target) -> list[Candidate]:
    found: dict[tuple[int, int, int], Candidate] = {}
    for sentence in reading.excerpt.sentences:
        doc = sentence.doc
        here = reading.finder.find(target, doc, sentence.start, sentence.end)
        if doc.role == "user" and takes_words(target):
            here += reading.finder.worded(target, doc, list(find_chunks(doc, sentence.start, sentence.end)))
        if target.shape == "name" and takes_words(target) and not target.in_list:
            here += reading.finder.worded(target, doc, reading.finder.repeated_pairs(sentence))
        if doc.role == "user" and target.shape == "number":
            here += _one(reading, target, sentence)
        for each in here:
            if doc.role == "user" or (each.origin != "linked" and reading.is_accepted(target, each)):
                found.setdefault((*each.mention.position, each.mention.end), each)
    return list(found.values())


def _is_fit(reading: SpanExtraction, target: Target, candidate: Candidate, answers: Answers) -> bool:
    """What code rules out, however the models would score it."""
    mention = candidate.mention
    if target.shape == "number":
        return _may_count(reading, target, candidate, answers)
    if mention.quantity:
        return not candidate.reply or reading.call.fit(target, mention) > 0
    if candidate.origin in ("quoted", "example") or not is_worded(target):
        return True
    doc, folded = mention.doc, mention.doc.folded[mention.start : mention.end]
    if terms(folded) <= target.topic.terms | reading.schema_terms or is_region(mention):
        return False
    if target.shape == "name" and names_nothing(doc, mention.start, mention.end):
        return False
    if candidate.reply and target.topic.head in group("names") and mention.text.islower() and folded.isascii():
        return False  # an agent writes a name with its capitals
    if candidate.origin == "typed" or (candidate.origin == "labelled" and label_fit(target, candidate) >= 1):
        return True
    figures = (each for each in doc.quantities_in(mention.start, mention.end) if each.kind != "period")
    is_figure = sum(each.end - each.start for each in figures) * 2 > len(folded) or (
        folded[0].isdigit() and mention.text == folded
    )
    # The capital of a first word makes no name, unless the word answers a question.
    is_first = not doc.folded[doc.sentence(mention.start, mention.end)[0] : mention.start].strip()
    is_opener = is_first and folded.isascii() and folded.isalpha() and len(doc.text) > 2 * len(folded)
    return not is_figure and not (is_opener and doc.role == "user" and not reading.question_before(mention))


def _may_count(reading: SpanExtraction, target: Target, candidate: Candidate, answers: Answers) -> bool:
    """A number must be tied to its field. For an optional field or the agent's figure, no model's hunch will do."""
    fit = reading.call.fit(target, candidate.mention)
    if fit > 1 or label_fit(target, candidate) > 0:
        return True
    if target not in reading.needed or candidate.reply:
        return False
    return fit > 0 or candidate.mention.loose or not answers or _overlap(candidate, answers) > _FAINT_ANSWER


def _one(reading: SpanExtraction, target: Target, sentence: Mention) -> list[Candidate]:
    """ "A ticket" and "just me"."""
    mentions = reading.call.mentions(Target(target.field, target.act, 1), sentence.doc)
    return [
        Candidate(each, value, "typed")
        for each in mentions
        if each.loose and each.overlaps(sentence) and (value := reading.finder.written(target, each)) is not None
    ]


def _answers(reading: SpanExtraction, targets: list[Target]) -> dict[Target, Answers]:
    if reading.call.conversation.language != DEFAULT_LANGUAGE or not reading.excerpt.sentences:
        return {}
    questions = {target: question_for(target.field) for target in targets}
    asked = list(dict.fromkeys(questions.values()))[:_MOST_QUESTIONS]
    located = {
        question: [(mention, each.score) for each in found if (mention := reading.excerpt.locate(each.start, each.end))]
        for question, found in zip(asked, reading.models.answer(asked, reading.excerpt.text, _ANSWERS), strict=True)
    }
    return {target: located[question] for target, question in questions.items() if question in located}


def _from_answers(reading: SpanExtraction, target: Target, answers: Answers, known: list[Candidate]) -> list[Candidate]:
    new: list[Candidate] = []
    for mention, score in answers if takes_words(target) else ():
        start, end = trim(mention.doc, mention.start, mention.end)
        is_known = any(
            (each.mention.position, each.mention.end) == ((mention.doc.index, start), end) for each in known + new
        )
        if score > _NO_ANSWER and start < end and not is_known and not _cuts_word(mention.doc.text, start, end):
            worded = reading.finder.worded(target, mention.doc, [Phrase(start, end, "answer")])
            new += [each for each in worded if mention.doc.role == "user" or reading.is_accepted(target, each)]
    return new


def _cuts_word(text: str, start: int, end: int) -> bool:
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (start, end))


def _views(reading: SpanExtraction, candidate: Candidate) -> tuple[str, str, str]:
    """The value, the words that set it in its place, and the question that it may answer."""
    mention = candidate.mention
    start, end = candidate.label or mention.doc.clause(mention.start, mention.end)
    if not candidate.label:
        before, after = (8, 5) if is_unspaced(mention.doc.text[start:end]) else (30, 16)
        start, end = max(start, mention.start - before), min(end, mention.end + after)
    return mention.text, mention.doc.text[start:end].strip() or mention.text, reading.question_before(mention)


def _by_code(reading: SpanExtraction, target: Target, candidate: Candidate) -> dict[str, float]:
    call, mention = reading.call, candidate.mention
    doc = mention.doc
    folded = doc.folded[mention.start : mention.end]
    said, fit = terms(folded), call.fit(target, mention)
    is_text = target.shape in ("name", "prose")
    is_town, wants_place = is_text and is_place(folded.partition(",")[0]), "place" in target.topic.sorts
    counted = sum(each.end - each.start for each in doc.quantities_in(mention.start, mention.end))
    peers = [peer for peer in call.peers(target) if peer.raw is None and peer.takes_same_sort(target)]
    label = label_fit(target, candidate)
    return {
        "required": target in reading.needed,
        f"origin_{candidate.origin}": 1,
        f"shape_{target.shape}": 1,
        "offered": doc.role != "user",
        "offered_name": doc.role != "user" and candidate.origin == "name",
        "firm": doc.role == "user" and stance(target, mention) == "firm",
        "fit": max(0, fit),
        "misfit": fit < 0,
        "fit_behind": min(0, lead_over(fit, (call.fit(peer, mention) for peer in peers[:20]))),
        "label": label,
        "lone_first_word": is_text and " " not in folded and not is_unspaced(folded) and mention.start == 0,
        "other_for_place": is_text and wants_place and not is_town and mention.text == folded,
        "said_again": candidate.origin == "name"
        and sum(folded in each.folded for each in call.conversation.docs[-20:]) > 1,
        "described": is_text and not call.setting(mention).noun.isdisjoint(target.topic.terms),
        "ends_like_field": is_text and candidate.origin == "name" and 0 < len(said & target.topic.terms) < len(said),
        "unit_unasked": bool(mention.quantity and mention.quantity.unit) and fit <= 0,
        "counts_another": target.shape == "number" and bool(call.setting(mention).noun) and fit <= 0,
        "label_of_another": best_other_fit(call, target, candidate) > max(label, 0.99),
        "place_for_place": is_town and wants_place,
        "place_for_other": is_town and not wants_place,
        "other_for_town": is_text and not is_town and "town" in target.topic.sorts,
        "street_for_other": is_text and not wants_place and STREET_ADDRESS.search(folded) is not None,
        "quantity_for_text": is_text and counted * 2 > len(folded),
        "echoes_field": len(said & target.topic.terms) / max(1, len(said)),
        "echoes_tool": len(said & call.act.terms) / max(1, len(said)),
        "words": log(max(1, count_words(folded))) if is_text else 0,
        "long": is_text and count_words(folded) > 5,
        "opens_sentence": not doc.folded[doc.sentence(mention.start, mention.end)[0] : mention.start].strip(),
        "has_cue": is_text
        and candidate.origin != "name"
        and bool(doc.tags_in(mention.start, mention.end) - {"and", "article", "neutral"}),
        "turns_ago": log(1 + len(call.conversation.docs) - 1 - doc.index),
    }


def _by_likeness(reading: SpanExtraction, target: Target, candidate: Candidate, fields: list[str]) -> dict[str, float]:
    field, features = subject_of(target.field), {}
    for name, text in zip(("value_like", "setting_like", "question_like"), _views(reading, candidate), strict=True):
        features[name] = reading.likeness(text, field) if text else 0
        others = (reading.likeness(text, other) for other in fields if text and other != field)
        features[f"{name}_lead"] = lead_over(features[name], others)
    return features


def _by_answers(target: Target, candidate: Candidate, answers: dict[Target, Answers]) -> dict[str, float]:
    if target not in answers:
        return {}
    mention, score = candidate.mention, _overlap(candidate, answers[target])
    same = (
        each
        for found, each in answers[target]
        if found.doc is mention.doc and trim(found.doc, found.start, found.end) == (mention.start, mention.end)
    )
    others = (_overlap(candidate, found) for other, found in answers.items() if other is not target)
    return {
        "answer": min(score, 8),
        "answer_found": score > _NO_ANSWER,
        "answer_sure": score > 0,
        "answer_for_plain_words": min(score, 8) if candidate.origin != "typed" and not candidate.reply else 0,
        "answer_exact": max([_NO_ANSWER, *same]) - score if candidate.origin != "typed" else 0,
        "answer_behind": min(0, lead_over(score, (max(each, _NO_ANSWER) for _, each in answers[target]))),
        "answer_elsewhere": min(0, lead_over(score, others)),
    }


def _overlap(candidate: Candidate, answers: Answers) -> float:
    """The best score of an answer that overlaps the candidate, or that says the same in another message."""
    mention = candidate.mention
    return max(
        [_NO_ANSWER, *(score for found, score in answers if found.overlaps(mention) or found.text == mention.text)]
    )
