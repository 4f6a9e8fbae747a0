"""Proposals that are the conversation's own words: names, phrases, quantities, codes."""

from math import log

from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.filling.candidates import SpanCandidate, is_worded, takes_words
from askgate.evidence.filling.labels import best_other_fit, label_fit
from askgate.evidence.filling.naming import is_region, names_nothing
from askgate.evidence.filling.phrases import Phrase, find_chunks, opens_sentence, trim
from askgate.evidence.recognizers import read_argument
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


def propose_spans(reading: SpanExtraction, arguments: list[Argument]) -> list[SpanProposal]:
    found = {argument: _candidates(reading, argument) for argument in arguments}
    answers = _answers(reading, [argument for argument in arguments if found[argument] or takes_words(argument)])
    for argument, answered in answers.items():
        found[argument] += _from_answers(reading, argument, answered, found[argument])
    # An answering model has already chosen among the plain noun phrases.
    found = {
        argument: [
            each
            for each in candidates
            if not (argument in answers and each.origin in ("chunk", "linked"))
            or _overlap(each, answers[argument]) > _NO_ANSWER
        ]
        for argument, candidates in found.items()
    }
    for argument in arguments:
        found[argument] = [
            each for each in found[argument] if _is_fit(reading, argument, each, answers.get(argument, []))
        ]
    every = [each for candidates in found.values() for each in candidates]
    if not every:
        return []
    fields = list(dict.fromkeys(subject_of(argument.field) for argument in reading.draft.arguments[:40] + arguments))
    reading.embed([*fields, *(text for each in every for text in _views(reading, each) if text)])
    proposals = []
    for argument, candidates in found.items():
        own = [
            SpanProposal(
                argument,
                each,
                ANSWERED if argument in answers else UNANSWERED,
                _by_code(reading, argument, each)
                | by_history(argument, each, candidates)
                | _by_likeness(reading, argument, each, fields)
                | _by_answers(argument, each, answers),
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


def _candidates(reading: SpanExtraction, argument: Argument) -> list[SpanCandidate]:
    found: dict[tuple[int, int, int], SpanCandidate] = {}
    for sentence in reading.excerpt.sentences:
        doc = sentence.doc
        here = reading.draft.find(argument, doc, sentence.start, sentence.end)
        if doc.role == "user" and takes_words(argument):
            here += reading.draft.worded(argument, doc, list(find_chunks(doc, sentence.start, sentence.end)))
        if argument.type == "name" and takes_words(argument) and not argument.in_list:
            here += reading.draft.worded(argument, doc, reading.draft.repeated_pairs(sentence))
        if doc.role == "user" and argument.type == "number":
            here += _one(reading, argument, sentence)
        for each in here:
            if doc.role == "user" or (each.origin != "linked" and reading.is_accepted(argument, each)):
                found.setdefault((*each.mention.position, each.mention.end), each)
    return list(found.values())


def _is_fit(reading: SpanExtraction, argument: Argument, candidate: SpanCandidate, answers: Answers) -> bool:
    """What code rules out, however the models would score it."""
    mention = candidate.mention
    if argument.type == "number":
        return _may_count(reading, argument, candidate, answers)
    if mention.quantity:
        return not candidate.reply or reading.draft.fit(argument, mention) > 0
    if candidate.origin in ("quoted", "example") or not is_worded(argument):
        return True
    doc, folded = mention.doc, mention.doc.folded[mention.start : mention.end]
    if terms(folded) <= argument.spec.terms | reading.schema_terms or is_region(mention):
        return False
    if argument.type == "name" and names_nothing(doc, mention.start, mention.end):
        return False
    if candidate.reply and argument.spec.head in group("names") and mention.text.islower() and folded.isascii():
        return False  # an agent writes a name with its capitals
    if candidate.origin == "typed" or (candidate.origin == "labelled" and label_fit(argument, candidate) >= 1):
        return True
    figures = (each for each in doc.quantities_in(mention.start, mention.end) if each.kind != "period")
    is_figure = sum(each.end - each.start for each in figures) * 2 > len(folded) or (
        folded[0].isdigit() and mention.text == folded
    )
    # The capital of a first word makes no name, unless the word answers a question.
    is_opener = opens_sentence(mention) and folded.isascii() and folded.isalpha() and len(doc.text) > 2 * len(folded)
    return not is_figure and not (is_opener and doc.role == "user" and not reading.question_before(mention))


def _may_count(reading: SpanExtraction, argument: Argument, candidate: SpanCandidate, answers: Answers) -> bool:
    """A number must be tied to its field. For an optional field or the agent's figure, no model's hunch will do."""
    fit = reading.draft.fit(argument, candidate.mention)
    if fit > 1 or label_fit(argument, candidate) > 0:
        return True
    if argument not in reading.needed or candidate.reply:
        return False
    return fit > 0 or candidate.mention.loose or not answers or _overlap(candidate, answers) > _FAINT_ANSWER


def _one(reading: SpanExtraction, argument: Argument, sentence: Mention) -> list[SpanCandidate]:
    """ "A ticket" and "just me"."""
    mentions = reading.draft.mentions(read_argument(argument.field, argument.tool, 1), sentence.doc)
    return [
        SpanCandidate(each, value, "typed")
        for each in mentions
        if each.loose and each.overlaps(sentence) and (value := reading.draft.written(argument, each)) is not None
    ]


def _answers(reading: SpanExtraction, arguments: list[Argument]) -> dict[Argument, Answers]:
    if reading.draft.conversation.language != DEFAULT_LANGUAGE or not reading.excerpt.sentences:
        return {}
    questions = {argument: question_for(argument.field) for argument in arguments}
    asked = list(dict.fromkeys(questions.values()))[:_MOST_QUESTIONS]
    located = {
        question: [(mention, each.score) for each in found if (mention := reading.excerpt.locate(each.start, each.end))]
        for question, found in zip(asked, reading.models.answer(asked, reading.excerpt.text, _ANSWERS), strict=True)
    }
    return {argument: located[question] for argument, question in questions.items() if question in located}


def _from_answers(
    reading: SpanExtraction, argument: Argument, answers: Answers, known: list[SpanCandidate]
) -> list[SpanCandidate]:
    new: list[SpanCandidate] = []
    for mention, score in answers if takes_words(argument) else ():
        start, end = trim(mention.doc, mention.start, mention.end)
        is_known = any(
            (each.mention.position, each.mention.end) == ((mention.doc.index, start), end) for each in known + new
        )
        if score > _NO_ANSWER and start < end and not is_known and not _cuts_word(mention.doc.text, start, end):
            worded = reading.draft.worded(argument, mention.doc, [Phrase(start, end, "answer")])
            new += [each for each in worded if mention.doc.role == "user" or reading.is_accepted(argument, each)]
    return new


def _cuts_word(text: str, start: int, end: int) -> bool:
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (start, end))


def _views(reading: SpanExtraction, candidate: SpanCandidate) -> tuple[str, str, str]:
    """The value, the words that set it in its place, and the question that it may answer."""
    mention = candidate.mention
    start, end = candidate.label or mention.doc.clause(mention.start, mention.end)
    if not candidate.label:
        before, after = (8, 5) if is_unspaced(mention.doc.text[start:end]) else (30, 16)
        start, end = max(start, mention.start - before), min(end, mention.end + after)
    return mention.text, mention.doc.text[start:end].strip() or mention.text, reading.question_before(mention)


def _by_code(reading: SpanExtraction, argument: Argument, candidate: SpanCandidate) -> dict[str, float]:
    draft, mention = reading.draft, candidate.mention
    doc = mention.doc
    folded = doc.folded[mention.start : mention.end]
    said, fit = terms(folded), draft.fit(argument, mention)
    is_text = argument.type in ("name", "prose")
    is_town, wants_place = is_text and is_place(folded.partition(",")[0]), "place" in argument.spec.sorts
    counted = sum(each.end - each.start for each in doc.quantities_in(mention.start, mention.end))
    peers = [peer for peer in draft.peers(argument) if peer.raw is None and peer.takes_same_sort(argument)]
    label = label_fit(argument, candidate)
    return {
        "required": argument in reading.needed,
        f"origin_{candidate.origin}": 1,
        f"shape_{argument.type}": 1,
        "offered": doc.role != "user",
        "offered_name": doc.role != "user" and candidate.origin == "name",
        "firm": doc.role == "user" and assertion_of(argument, mention) == "affirmed",
        "fit": max(0, fit),
        "misfit": fit < 0,
        "fit_behind": min(0, lead_over(fit, (draft.fit(peer, mention) for peer in peers[:20]))),
        "label": label,
        "lone_first_word": is_text and " " not in folded and not is_unspaced(folded) and mention.start == 0,
        "other_for_place": is_text and wants_place and not is_town and mention.text == folded,
        "said_again": candidate.origin == "name"
        and sum(folded in each.folded for each in draft.conversation.docs[-20:]) > 1,
        "described": is_text and not draft.surroundings(mention).noun.isdisjoint(argument.spec.terms),
        "ends_like_field": is_text and candidate.origin == "name" and 0 < len(said & argument.spec.terms) < len(said),
        "unit_unasked": bool(mention.quantity and mention.quantity.unit) and fit <= 0,
        "counts_another": argument.type == "number" and bool(draft.surroundings(mention).noun) and fit <= 0,
        "label_of_another": best_other_fit(draft, argument, candidate) > max(label, 0.99),
        "place_for_place": is_town and wants_place,
        "place_for_other": is_town and not wants_place,
        "other_for_town": is_text and not is_town and "town" in argument.spec.sorts,
        "street_for_other": is_text and not wants_place and STREET_ADDRESS.search(folded) is not None,
        "quantity_for_text": is_text and counted * 2 > len(folded),
        "echoes_field": len(said & argument.spec.terms) / max(1, len(said)),
        "echoes_tool": len(said & draft.tool.terms) / max(1, len(said)),
        "words": log(max(1, count_words(folded))) if is_text else 0,
        "long": is_text and count_words(folded) > 5,
        "opens_sentence": opens_sentence(mention),
        "has_cue": is_text
        and candidate.origin != "name"
        and bool(doc.tags_in(mention.start, mention.end) - {"and", "article", "neutral"}),
        "turns_ago": log(1 + len(draft.conversation.docs) - 1 - doc.index),
    }


def _by_likeness(
    reading: SpanExtraction, argument: Argument, candidate: SpanCandidate, fields: list[str]
) -> dict[str, float]:
    field, features = subject_of(argument.field), {}
    for name, text in zip(("value_like", "setting_like", "question_like"), _views(reading, candidate), strict=True):
        features[name] = reading.likeness(text, field) if text else 0
        others = (reading.likeness(text, other) for other in fields if text and other != field)
        features[f"{name}_lead"] = lead_over(features[name], others)
    return features


def _by_answers(argument: Argument, candidate: SpanCandidate, answers: dict[Argument, Answers]) -> dict[str, float]:
    if argument not in answers:
        return {}
    mention, score = candidate.mention, _overlap(candidate, answers[argument])
    same = (
        each
        for found, each in answers[argument]
        if found.doc is mention.doc and trim(found.doc, found.start, found.end) == (mention.start, mention.end)
    )
    others = (_overlap(candidate, found) for other, found in answers.items() if other is not argument)
    return {
        "answer": min(score, 8),
        "answer_found": score > _NO_ANSWER,
        "answer_sure": score > 0,
        "answer_for_plain_words": min(score, 8) if candidate.origin != "typed" and not candidate.reply else 0,
        "answer_exact": max([_NO_ANSWER, *same]) - score if candidate.origin != "typed" else 0,
        "answer_behind": min(0, lead_over(score, (max(each, _NO_ANSWER) for _, each in answers[argument]))),
        "answer_elsewhere": min(0, lead_over(score, others)),
    }


def _overlap(candidate: SpanCandidate, answers: Answers) -> float:
    """The best score of an answer that overlaps the candidate, or that says the same in another message."""
    mention = candidate.mention
    return max(
        [_NO_ANSWER, *(score for found, score in answers if found.overlaps(mention) or found.text == mention.text)]
    )
