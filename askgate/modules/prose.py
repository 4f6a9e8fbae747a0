"""Judges by prose clauses: retrieve, put them to a reader, and check its answer."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import Any, Self

from askgate.evidence.conversation import Conversation
from askgate.modules.jobs import Steps, blocking, prediction
from askgate.modules.prose_ruling import ProseRuling
from askgate.modules.reader import Reader, describe_failure
from askgate.modules.state import CheckState, Clauses, Meter
from askgate.policy import Clause, Judgement, KnownFact, Pack
from askgate.policy.retrieval import Retriever, read_inquiry, within_budget

Allowed = Callable[[Clause], bool]

_BUDGET_FOR_ALL = 100_000  # tokens


class ProseJudge:
    """Safe to share between threads. The index is built on first use."""

    def __init__(self, pack: Pack) -> None:
        self.clauses = [clause for clause in pack.clauses if clause.is_prose]
        self._retriever: Retriever | None = None
        self._lock = Lock()

    def __deepcopy__(self, memo: object) -> Self:
        return self  # DSPy's optimisers copy programs

    def steps(
        self,
        conversation: Conversation,
        known: Sequence[KnownFact],
        allowed: Allowed,
        reader: Reader | None,
        meter: Meter,
        clauses: Clauses,
    ) -> Steps[Judgement]:
        ruling = ProseRuling(conversation.language, known)
        if clauses != "none" and self.clauses:
            yield from blocking(partial(self._retrieve, ruling, conversation, allowed, reader, clauses))
        if reader is None or not ruling.given:
            return ruling.unread()
        try:
            with reader.metered(meter):
                inputs = _inputs(conversation, known, ruling.given, reader)
                return ruling.accept((yield prediction(reader.judge, inputs)))
        except Exception as error:
            return ruling.unread(f"The reader {describe_failure(error)}, so the prose clauses were not weighed.")

    def _retrieve(
        self, found: ProseRuling, conversation: Conversation, allowed: Allowed, reader: Reader | None, clauses: Clauses
    ) -> None:
        if clauses == "all":
            found.ranked = list(filter(allowed, self.clauses))
            found.given = within_budget(found.ranked, _BUDGET_FOR_ALL)
        else:
            with self._lock:
                self._retriever = self._retriever or Retriever(self.clauses)
            inquiry = read_inquiry(conversation)
            try:
                found.ranked = self._retriever.search(inquiry, allowed, reader.embedder() if reader else None)
            except Exception as error:
                found.ranked = self._retriever.search(inquiry, allowed)
                found.warnings.append(f"The reader {describe_failure(error)}, so clauses were found by keywords alone.")
            found.given = within_budget(found.ranked)
            if found.given[:1] != found.ranked[:1]:
                found.given = []  # the others alone could give the opposite answer
        if reader and (left_out := len(found.ranked) - len(found.given)):
            found.warnings.append(
                f"{left_out} of {len(found.ranked)} clauses were not read, to keep within the token budget. "
                "Split long clauses at their headings."
            )


def _inputs(
    conversation: Conversation, known: Sequence[KnownFact], clauses: Sequence[Clause], reader: Reader
) -> dict[str, Any]:
    # Imported late: a gate without a reader never pays for loading DSPy's signatures.
    from askgate.modules.reader_inputs import signature_inputs
    from askgate.signatures import ClauseBrief

    state = CheckState(conversation)
    shared = signature_inputs(state, [])
    declared = {fact.name for fact in known}
    facts = [{"name": fact.name, "value": fact.value, "source": fact.source} for fact in known]
    facts += [{"name": k, "value": v, "source": "fact"} for k, v in conversation.facts.items() if k not in declared]
    return {
        "conversation": state.secrets.mask(shared["conversation"]),
        "known": shared["known"] | {"facts": state.secrets.mask(facts)},
        "clauses": [ClauseBrief(id=clause.id, title=clause.title or None, text=clause.text) for clause in clauses],
    } | reader.beside_inputs(state)
