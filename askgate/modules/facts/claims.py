"""What the user claims about a pack's facts, once their corrections are applied."""

from askgate.evidence.conversation import Conversation
from askgate.modules.facts.answers import questions_in, read_answers
from askgate.modules.facts.figures import read_figures
from askgate.modules.facts.grammar import Claim, fact_pattern, statements
from askgate.modules.facts.lexicon import Lexicon
from askgate.modules.facts.phrases import read_choices
from askgate.policy import KnownFact

_MOST_RIVALS = 5  # two already make a contradiction


def read_claims(lexicon: Lexicon, conversation: Conversation) -> list[KnownFact]:
    """Claims that disagree are all kept, unless the later corrects the earlier or answers a question about it."""
    held: dict[str, list[Claim]] = {}
    for doc in conversation.user if lexicon.topics else ():
        prompt = conversation.prompt_for(doc)
        questions = questions_in(lexicon, prompt) if prompt else []
        asked = {name for question in questions for name in question.names}
        for claim in read_answers(lexicon, questions, doc):
            _hold(held, claim)
        for span in statements(doc):
            at_issue = asked or (_last_figures(lexicon, held) if doc.corrects(0, span[1]) else set())
            found = [*read_choices(lexicon, doc, span, asked), *read_figures(lexicon, doc, span, at_issue)]
            is_about_another = bool(found and fact_pattern("another_person").search(doc.folded[slice(*span)]))
            for claim in found:
                claim.answers = claim.name in asked
                if not (is_about_another and lexicon.topics[claim.name].is_personal):
                    _hold(held, claim)
    return [claim.as_fact("user") for claims in held.values() for claim in claims]


def _hold(held: dict[str, list[Claim]], claim: Claim) -> None:
    earlier = [each for each in held.get(claim.name, ()) if each.value != claim.value]
    if claim.denied:
        held[claim.name] = earlier
    else:
        held[claim.name] = [*(each for each in earlier[-_MOST_RIVALS:] if not _replaces(claim, each)), claim]


def _replaces(later: Claim, earlier: Claim) -> bool:
    doc = later.doc
    if doc is earlier.doc:
        return earlier.end <= later.start and doc.corrects(earlier.end, later.start)
    return later.answers or doc.corrects(0, doc.sentence(later.start, later.end)[1])


def _last_figures(lexicon: Lexicon, held: dict[str, list[Claim]]) -> set[str]:
    """What "sorry, the 14th" corrects: the date or number that was given last."""
    latest = set()
    for topics in lexicon.figures.values():
        claims = [claim for topic in topics for claim in held.get(topic.spec.name, ())]
        if claims:
            latest.add(max(claims, key=lambda claim: (claim.doc.index, claim.start)).name)
    return latest
