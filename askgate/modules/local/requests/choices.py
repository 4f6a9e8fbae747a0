"""Proposals that the user need not have spelled out: one of a field's options, or a yes or no."""

from askgate.evidence.argument import Argument
from askgate.evidence.filling.candidates import SpanCandidate
from askgate.evidence.filling.phrases import find_chunks, find_phrases
from askgate.modules.local.phrasing import has_value, subject_of, wants_switch
from askgate.modules.local.requests.reading import SpanExtraction, SpanProposal, lead_over
from askgate.text.doc import Mention
from askgate.text.terms import terms, unpack_name

OPTION, FLAG = "option", "flag"

_MOST_OPTIONS = 60  # a longer list is left to code, which finds an option that is spelled out
_MOST_PAIRS = 8  # for the entailment model, which is the slow one
_SHORTLIST = 2
_FAINT = 0.45  # an optional field is not worth the entailment model below this likeness


def propose_choices(reading: SpanExtraction, arguments: list[Argument]) -> list[SpanProposal]:
    arguments = [
        argument
        for argument in arguments
        if len(argument.field.options) <= _MOST_OPTIONS
        and (argument.type != "flag" or _is_worth_reading(reading, argument))
    ]
    if not arguments or not reading.excerpt.by_user:
        return []
    phrases = _phrases(reading)
    reading.embed(
        [
            *(each.text for each in (*phrases, *reading.excerpt.sentences)),
            *(text for argument in arguments for text in (subject_of(argument.field), *_labels(argument))),
        ]
    )
    shortlists = [
        _flag(reading, argument) if argument.type == "flag" else _options(reading, argument, phrases)
        for argument in arguments
    ]
    shortlisted = [entry for shortlist in shortlists for entry in shortlist][:_MOST_PAIRS]
    scores = reading.models.entail([(_premise(reading, each), claim) for each, claim in shortlisted])
    proposals = []
    for (proposal, _), (follows, neutral, contradicts) in zip(shortlisted, scores.tolist(), strict=True):
        if proposal.head == FLAG:
            proposals += _yes_and_no(reading, proposal, follows - neutral, contradicts - neutral)
        else:
            proposal.features |= {"follows": follows - neutral, "contradicts": contradicts - follows}
            proposals.append(proposal)
    for proposal in proposals:
        rivals = (
            other.features["follows"]
            for other in proposals
            if other.argument is proposal.argument and other is not proposal
        )
        proposal.features["follows_lead"] = lead_over(proposal.features["follows"], rivals)
    return proposals


def _is_worth_reading(reading: SpanExtraction, argument: Argument) -> bool:
    return argument in reading.needed or reading.draft.flag(argument) is not None


def _phrases(reading: SpanExtraction) -> list[Mention]:
    """The user's noun phrases, less another field's values and the tool's own words."""
    found = []
    for sentence in reading.excerpt.by_user:
        doc = sentence.doc
        marked = find_phrases(doc, sentence.start, sentence.end)
        found += [
            Mention(doc, each.start, each.end) for each in (*marked, *find_chunks(doc, sentence.start, sentence.end))
        ]
    return [
        each
        for each in found
        if not reading.draft.is_taken(each) and not terms(each.text.lower()) <= reading.draft.tool.terms
    ]


def _labels(argument: Argument) -> list[str]:
    if argument.type == "flag":
        return []
    return [unpack_name(str(option)) for option in argument.field.labels or argument.field.options]


def _options(reading: SpanExtraction, argument: Argument, phrases: list[Mention]) -> list[tuple[SpanProposal, str]]:
    field = subject_of(argument.field)
    spelled = {
        str(each.value): each
        for sentence in reading.excerpt.sentences
        for each in reading.draft.typed(argument, sentence.doc, sentence.start, sentence.end)
        if sentence.doc.role == "user" or (argument in reading.needed and reading.is_accepted(argument, each))
    }
    ranked = []
    for option, label in zip(argument.field.options, _labels(argument), strict=True):
        nearest = max(phrases or reading.excerpt.by_user, key=lambda each: reading.likeness(each.text, label))
        candidate = spelled.get(str(option)) or SpanCandidate(nearest, option, "typed")
        like = 1.0 if candidate.reply else reading.likeness(nearest.text, label)
        ranked.append((like, str(option) in spelled, label, candidate))
    ranked = [entry for entry in ranked if phrases or entry[1]]  # the tool's own words choose no option
    ranked.sort(key=lambda entry: -entry[0] - entry[1])
    shortlist = []
    for entry in ranked[:_SHORTLIST]:
        like, is_spelled, label, candidate = entry
        mention = candidate.mention
        sentence = next(each for each in reading.excerpt.sentences if each.overlaps(mention))
        features = {
            "required": argument in reading.needed,
            "like": like,
            "like_lead": lead_over(like, (other[0] for other in ranked if other is not entry)),
            "spelled": is_spelled,
            "another_spelled": not is_spelled and bool(spelled),
            "sentence_like": reading.likeness(sentence.text, field),
            "echoes_schema": terms(mention.text.lower()) <= argument.spec.terms | reading.draft.tool.terms,
            "fit": reading.draft.fit(argument, mention),
        }
        if features["required"] or is_spelled or (like >= _FAINT and entry is ranked[0]):
            proposal = SpanProposal(argument, candidate, OPTION, features)
            shortlist.append((proposal, has_value(argument.field, label)))
    return shortlist


def _flag(reading: SpanExtraction, argument: Argument) -> list[tuple[SpanProposal, str]]:
    field = subject_of(argument.field)
    said = reading.draft.flag(argument)
    sentence = max(reading.excerpt.by_user, key=lambda each: reading.likeness(each.text, field))
    features = {"required": argument in reading.needed, "sentence_like": reading.likeness(sentence.text, field)}
    claim = wants_switch(argument.field)
    return [(SpanProposal(argument, SpanCandidate(said or sentence, None, "typed"), FLAG, features), claim)]


def _yes_and_no(reading: SpanExtraction, proposal: SpanProposal, yes: float, no: float) -> list[SpanProposal]:
    argument, mention = proposal.argument, proposal.candidate.mention
    return [
        SpanProposal(
            argument,
            SpanCandidate(mention, argument.written(value), "typed"),
            FLAG,
            proposal.features
            | {
                "follows": score,
                "code_agrees": mention.value is value,
                "code_differs": mention.value is (not value),
                "is_yes": value,
            },
        )
        for value, score in ((True, yes), (False, no))
    ]


def _premise(reading: SpanExtraction, proposal: SpanProposal) -> str:
    mention = proposal.candidate.mention
    start, end = mention.doc.sentence(mention.start, mention.end)
    sentence = mention.doc.text[start:end].strip()
    question = reading.question_before(mention) if start == 0 else ""
    # The model takes each option that a question lists for something said.
    lists_options = sum(label in question.lower() for label in _labels(proposal.argument)) > 1
    return sentence if lists_options else f"{question} {sentence}".strip()
