"""A judgement, as people read it."""

from collections.abc import Iterator

from rich.text import Text

from askgate.cli.rows import Row
from askgate.cli.terminal import plain
from askgate.metrics.text import as_json
from askgate.policy import Judgement, KnownFact

_COLOURS = {"eligible": "green", "ineligible": "red", "insufficient": "yellow"}


def decision_rows(judgement: Judgement) -> Iterator[Row]:
    decision = Text(judgement.decision, f"bold {_COLOURS[judgement.decision]}")
    yield "decision", Text.assemble(decision, ("  a person must decide" if judgement.needs_person else "", "dim"))
    if judgement.evidence:
        yield "evidence", plain(", ".join(judgement.evidence))
    if judgement.missing_fields:
        yield "missing", plain(", ".join(judgement.missing_fields))


def explanation_rows(judgement: Judgement) -> Iterator[Row]:
    yield from (("reason", plain(line)) for line in judgement.reason.split("\n"))
    yield from (("clause", plain(text)) for text in judgement.clause_texts)
    if judgement.customer_text:
        yield "to the user", plain(judgement.customer_text)
    yield from (("to fetch", plain(record)) for record in judgement.to_fetch)
    yield from (("next step", plain(line, "bold")) for line in judgement.next_step.split("\n"))


def judgement_rows(judgement: Judgement) -> Iterator[Row]:
    yield from decision_rows(judgement)
    yield from explanation_rows(judgement)
    if judgement.retrieved:
        yield "retrieved", plain(", ".join(judgement.retrieved))
    for fact in judgement.facts:
        yield "facts", _fact(fact)
    for warning in judgement.warnings:
        yield "warning", plain(warning, "yellow")


def _fact(fact: KnownFact) -> Text:
    quote = f": {as_json(fact.quote)}" if fact.claim and fact.quote else ""
    return Text.assemble(plain(f"{fact.name} = {as_json(fact.value)}"), plain(f"  {fact.source}{quote}", "dim"))
