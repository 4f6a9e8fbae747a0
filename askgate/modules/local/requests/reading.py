"""What the proposals for one call share: the excerpt, the wording of each field, and the vectors of both."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from askgate.evidence.argument import Argument
from askgate.evidence.filling.candidates import Draft, SpanCandidate
from askgate.evidence.recognizers import read_argument
from askgate.evidence.tracking.proposals import find_proposal
from askgate.modules.local.models import Models, Scores
from askgate.modules.local.requests.excerpt import ContextWindow
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import terms

_MOST_OPTIONS = 20
_LONGEST_PROMPT = 160  # characters


@dataclass(slots=True, eq=False)
class SpanProposal:
    argument: Argument
    candidate: SpanCandidate
    head: str
    features: dict[str, float]


class SpanExtraction:
    def __init__(
        self,
        draft: Draft,
        arguments: list[Argument],
        needed: set[Argument],
        stretches: list[Mention],
        models: Models,
    ) -> None:
        self.draft = draft
        self.arguments = arguments
        self.needed = needed  # the call cannot run until these, or some of them, are filled
        self.models = models
        self.excerpt = ContextWindow(stretches, frozenset().union(*(argument.spec.terms for argument in arguments)))
        options = (str(option) for argument in draft.arguments for option in argument.field.options[:_MOST_OPTIONS])
        # Words that only repeat the schema are no value.
        self.schema_terms = draft.tool.terms.union(
            terms(fold(" ".join(options))), *(each.spec.name_terms for each in draft.arguments)
        )
        self._vectors: dict[str, Scores] = {}

    def embed(self, texts: Iterable[str]) -> None:
        """All at once, ahead of `likeness`."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self.models.embed(new), strict=True))

    def likeness(self, first: str, second: str) -> float:
        return float(self._vectors[first] @ self._vectors[second])

    def is_accepted(self, argument: Argument, offered: SpanCandidate) -> bool:
        """Whether the user took the agent's offer. Fills in `offered.reply`."""
        probe = read_argument(replace(argument.field, value=offered.value, present=True), argument.tool, offered.value)
        offer = find_proposal(self.draft, probe) if probe.type not in ("prose", "flag", "blank") else None
        offered.reply = offer.reply if offer and offer.is_taken else None
        return offered.reply is not None

    def question_before(self, mention: Mention) -> str:
        """The end of the agent's message, which a bare answer depends on."""
        doc = mention.doc
        prompt = self.draft.conversation.prompt_for(doc) if doc.role == "user" else None
        return prompt.text[-_LONGEST_PROMPT:] if prompt and "?" in prompt.folded[-_LONGEST_PROMPT:] else ""


def lead_over(score: float, others: Iterable[float]) -> float:
    return score - max(others, default=score)
