"""What of a judgement is for the user, what for the agent, and what for neither."""

from collections.abc import Sequence

from askgate.gate.verdict import Judgement
from askgate.gate.wording import printable
from askgate.inputs.masking import Secrets
from askgate.policy.pack import Clause, Pack
from askgate.policy.retrieval.phrases import reports_an_action

_LONGEST_QUOTE = 400  # characters; a longer one is left out, since a cut could drop its exception
_MOST_QUOTED = 4


def may_be_shown(quote: str) -> bool:
    """Out of its clause, "the refund has been paid" would read as news."""
    return len(quote) <= _LONGEST_QUOTE and not reports_an_action(quote)


def in_the_words_of(broken: Sequence[Clause], pack: Pack, judgement: Judgement) -> Judgement:
    """The judgement with the text of the clauses that stop the request, and with what they tell a customer."""
    texts = {clause.id: _on_one_line(clause.text) for clause in broken if clause.id not in pack.secret_clauses}
    texts = {id: text for id, text in texts.items() if text and may_be_shown(text)}
    update: dict[str, object] = {"clause_texts": list(texts.values())[:_MOST_QUOTED]}
    if any(clause.customer_text for clause in broken):
        told = (_on_one_line(clause.customer_text) or texts.get(clause.id) for clause in broken)
        update["customer_text"] = " ".join(dict.fromkeys(filter(None, told)))
    return judgement.model_copy(update=update)


def without_secret_facts(judgement: Judgement, pack: Pack) -> Judgement:
    if not (secret := pack.secret_facts):
        return judgement
    facts = [fact for fact in judgement.facts if fact.name not in secret]
    missing = [name for name in judgement.missing_fields if name not in secret]
    warnings = Secrets(secret).mask(judgement.warnings)
    return judgement.model_copy(update={"facts": facts, "missing_fields": missing, "warnings": warnings})


def _on_one_line(text: str) -> str:
    return printable(" ".join(text.split()))
