"""What the heads see once the agent has asked about a rule: its build, its conditions, and the run of answers."""

from askgate.modules.local.rules.conditions import ClauseReading, overlap
from askgate.policy.retrieval import RetrievalQuery
from askgate.policy.retrieval.phrases import says
from askgate.text.folding import fold
from askgate.text.terms import terms

_SIGN = {True: 1, False: -1, None: 0}


def features(reading: ClauseReading, inquiry: RetrievalQuery) -> dict[str, float]:
    """A feature that points to yes or no is multiplied by `polarity`, so that a ban reads like a permission."""
    provision = reading.provision
    statuses = [each for each in reading.statuses if each.was_asked or not each.condition.is_subject]
    asked = [each for each in statuses if each.was_asked]
    unasked = [each for each in statuses if not each.was_asked]
    answered = [each for each in inquiry.exchanges if each.answer is not None]
    last, polarity = answered[-1], -1 if provision.forbids != says("negation", inquiry.question) else 1
    # An agent that went on after a yes needs every condition; after a no, just one.
    needs_all = answered[-2].answer if len(answered) > 1 else provision.needs == "all"
    goes_on = last.answer == needs_all
    left = max(0, len(statuses) - len(answered))
    latest = max(asked, key=lambda each: overlap(last.question, each.condition.words), default=None)
    is_met = latest.holds != latest.condition.is_exception if latest else last.answer
    entailed = max((each.entailed for each in unasked), default=0.0)
    contradicted = max((each.contradicted for each in unasked), default=0.0)
    similarity = max((each.similarity for each in unasked), default=0.0)
    covered = terms(fold(" ".join([inquiry.question, *(each.question for each in answered)])))
    uncovered = terms(fold(provision.whole)) - covered
    is_denied = any(says("negation", each) and terms(fold(each)) & uncovered for each in inquiry.statements)
    found = {
        "last_answer": _SIGN[last.answer],
        "last_answer_by_polarity": _SIGN[last.answer] * polarity,
        "last_condition_met": _SIGN[is_met] * polarity,
        "answers": min(len(answered), 4),
        "asked_a_condition": bool(asked),
        "asked_the_last_condition": bool(statuses) and statuses[-1].was_asked,
        "applies": _SIGN[reading.applies] * polarity,
        "settled": reading.applies is not None,
        "forbids": provision.forbids,
        "is_list": provision.is_list,
        "conditions_left": min(left, 3),
        "terms_left": min(len(uncovered), 12),
        "goes_on": goes_on,
        "goes_on_with_conditions_left": goes_on * min(left, 2),
        "goes_on_with_items_left": goes_on and left > 0 and provision.is_list,
        "goes_on_but_told": goes_on and left > 0 and bool(inquiry.statements),
        "goes_on_but_entailed": goes_on * entailed * polarity,
        "goes_on_but_contradicted": goes_on * contradicted * polarity,
        "told": bool(inquiry.statements),
        "told_in_its_words": overlap(" ".join(inquiry.statements), provision.whole),
        "told_a_denial": is_denied * polarity,
        "entailed": entailed * polarity,
        "contradicted": contradicted * polarity,
        "entailed_or_contradicted": max(entailed, contradicted),
        "similarity": similarity,
    }
    return {name: float(value) for name, value in found.items()}
