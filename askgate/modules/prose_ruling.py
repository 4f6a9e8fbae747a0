"""Code's check of a reader's answer to JudgeRule. A judgement's words are ours or a clause's, never a model's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from askgate.gate.verdict import Decision
from askgate.gate.wording import printable
from askgate.languages import load
from askgate.policy import Clause, Judgement, KnownFact
from askgate.policy.retrieval.phrases import without_instructions
from askgate.policy.voices import may_be_shown
from askgate.text.folding import fold
from askgate.text.terms import count_words

if TYPE_CHECKING:
    from askgate.signatures import Citation

_UNFOUNDED = (
    "The reader cited a clause that it was not given, or words that are not in it, so its answer was set aside."
)
_UNCITED = "The reader cited no clause, so its answer was set aside."
_UNSETTLED = "The reader said yes with a condition still unknown, so its answer was set aside."
_MOST_SHOWN = 3
_MARKS = " \t\n\"'“”.,;:。，；：*"


class ProseRuling:
    def __init__(self, language: str, known: Sequence[KnownFact]) -> None:
        self.words: dict[str, str] = load("prose")[language]["wording"]
        self.known = list(known)
        self.ranked: list[Clause] = []  # what was retrieved
        self.given: list[Clause] = []  # the part of it that the reader sees
        self.warnings: list[str] = []

    def unread(self, *warnings: str) -> Judgement:
        """With no answer from a reader, the retrieved clauses are for a person to weigh."""
        retrieved = [clause.id for clause in self.ranked]
        listed = self.words["between_items"].join(map(printable, retrieved[:_MOST_SHOWN]))
        reason = self.words["unread"].format(clauses=listed) if listed else self.words["nothing_found"]
        return self._judgement("insufficient", reason, retrieved, [], warnings)

    def accept(self, answer: Any) -> Judgement:
        decision: Decision = answer.decision
        cited, unknown = self._verified(answer.citations), self._verified(answer.unknown)
        if cited is None or unknown is None:
            return self.unread(_UNFOUNDED)
        if decision != "insufficient" and not cited:
            return self.unread(_UNCITED)
        warnings = [_UNSETTLED] if decision == "eligible" and unknown else []
        decision = "insufficient" if warnings else decision
        unknown = unknown if decision == "insufficient" else []
        sentences = [self.words[decision], *dict.fromkeys(self._cite(*citation) for citation in cited[:_MOST_SHOWN])]
        evidence = list(dict.fromkeys(clause for clause, _ in cited + unknown))
        missing = list(dict.fromkeys(printable(quote) for _, quote in unknown if may_be_shown(quote)))
        return self._judgement(decision, self.words["between_sentences"].join(sentences), evidence, missing, warnings)

    def _verified(self, citations: Sequence["Citation"]) -> list[tuple[str, str]] | None:
        """Each clause's id with the quote as the clause has it; None if any one is not there."""
        found = []
        for citation in citations:
            clause = next((each for each in self.given if each.id == citation.clause.strip()), None)
            quote = clause and _as_written(citation.quote, clause)
            if not clause or not quote:
                return None
            found.append((clause.id, quote))
        return found

    def _cite(self, clause: str, quote: str) -> str:
        template = self.words["quoted" if may_be_shown(quote) else "cited"]
        return template.format(clause=printable(clause), quote=f"“{printable(quote)}”")

    def _judgement(
        self, decision: Decision, reason: str, evidence: list[str], missing: list[str], warnings: Sequence[str]
    ) -> Judgement:
        step = f"when_{decision}" if decision != "insufficient" else "when_open" if missing else "when_stuck"
        conditions = self.words["between_items"].join(f"“{each}”" for each in missing[:_MOST_SHOWN])
        return Judgement(
            decision=decision,
            reason=reason,
            evidence=evidence,
            missing_fields=missing,
            next_step=self.words[step].format(conditions=conditions),
            facts=self.known,
            retrieved=[clause.id for clause in self.ranked],
            warnings=[*self.warnings, *warnings],
            needs_person=step == "when_stuck",
        )


def _as_written(quote: str, clause: Clause) -> str | None:
    """Case and spacing may differ. An order to the judge is no rule, and cannot be cited as one."""
    wanted = fold(" ".join(quote.strip(_MARKS).split()))
    for text in (clause.text, clause.title):
        rule = " ".join(without_instructions(text).split())
        if count_words(wanted) and (start := fold(rule).find(wanted)) >= 0:
            return rule[start : start + len(wanted)]
    return None
