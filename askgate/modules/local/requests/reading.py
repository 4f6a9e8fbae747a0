"""What the proposals for one call share: the excerpt, the wording of each field, and the vectors of both."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from askgate.evidence.filling.candidates import Candidate, Candidates
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.offers import find_offer
from askgate.evidence.matching.target import Target
from askgate.modules.local.models import Models, Scores
from askgate.modules.local.requests.excerpt import ContextWindow
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import terms

_MOST_OPTIONS = 20
_LONGEST_PROMPT = 160  # characters


@dataclass(slots=True, eq=False)
class SpanProposal:
    target: Target
    candidate: Candidate
    head: str
    features: dict[str, float]


class SpanExtraction:
    def __init__(
        self, call: Call, targets: list[Target], needed: set[Target], stretches: list[Mention], models: Models
    ) -> None:
        self.call = call
        self.targets = targets
        self.needed = needed  # the call cannot run until these, or some of them, are filled
        self.models = models
        self.finder = Candidates(call)
        self.excerpt = ContextWindow(stretches, frozenset().union(*(target.topic.terms for target in targets)))
        options = (str(option) for target in call.targets for option in target.field.options[:_MOST_OPTIONS])
        # Words that only repeat the schema are no value.
        self.schema_terms = call.act.terms.union(
            terms(fold(" ".join(options))), *(each.topic.name_terms for each in call.targets)
        )
        self._vectors: dict[str, Scores] = {}

    def embed(self, texts: Iterable[str]) -> None:
        """All at once, ahead of `likeness`."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self.models.embed(new), strict=True))

    def likeness(self, first: str, second: str) -> float:
        return float(self._vectors[first] @ self._vectors[second])

    def is_accepted(self, target: Target, offered: Candidate) -> bool:
        """Whether the user took the agent's offer. Fills in `offered.reply`."""
        probe = Target(replace(target.field, value=offered.value, present=True), target.act, offered.value)
        offer = find_offer(self.call, probe) if probe.shape not in ("prose", "flag", "blank") else None
        offered.reply = offer.reply if offer else None
        return offered.reply is not None

    def question_before(self, mention: Mention) -> str:
        """The end of the agent's message, which a bare answer depends on."""
        doc = mention.doc
        prompt = self.call.conversation.prompt_for(doc) if doc.role == "user" else None
        return prompt.text[-_LONGEST_PROMPT:] if prompt and "?" in prompt.folded[-_LONGEST_PROMPT:] else ""


def lead_over(score: float, others: Iterable[float]) -> float:
    return score - max(others, default=score)
