"""Which facts the agent asked about, and what a bare yes or no makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from askgate.modules.facts.figures import read_figures
from askgate.modules.facts.grammar import Claim, has_denial, masked, named_in, parts
from askgate.modules.facts.lexicon import FactTopic, Lexicon
from askgate.modules.facts.phrases import deny, read_choices
from askgate.text.dialogue import read_answer
from askgate.text.doc import Doc, Span
from askgate.text.segments import Segmented
from askgate.text.terms import terms

_MOST_QUESTIONS = 10
_LONGEST_QUESTION = 400  # characters
_ENOUGH_OF_A_WORDING = 0.6


@dataclass(slots=True)
class AgentQuestion:
    """One question of the agent's."""

    names: list[str]
    proposed: Claim | None  # what a yes would mean


def questions_in(lexicon: Lexicon, prompt: Doc) -> list[AgentQuestion]:
    spans = [span for span in prompt.sentences() if prompt.is_question(*span)][-_MOST_QUESTIONS:]
    return [_asked(lexicon, prompt, (max(start, end - _LONGEST_QUESTION), end)) for start, end in spans]


def read_answers(lexicon: Lexicon, questions: list[AgentQuestion], reply: Doc) -> Iterator[Claim]:
    """A yes or no counts only where it is clear which question it answers."""
    spans = (part for clause in reply.clauses()[: 2 * _MOST_QUESTIONS] if questions for part in parts(reply, *clause))
    read = ((read_answer(Segmented(reply.text[start:end].strip())), start, end) for start, end in spans)
    answers = [answer for answer in islice(read, 4 * _MOST_QUESTIONS) if answer[0] is not None]
    if len(questions) == 1:  # where there is nothing else for it to be about, the last word stands: "Yes. Sorry, no"
        answers = answers[-1:] if reply.is_bare and reply.corrects() else answers[:1]
    for question, (is_yes, start, end) in zip(questions, answers, strict=False):
        if question.proposed and len(questions) == len(answers):
            claim = replace(question.proposed, doc=reply, start=start, end=end, answers=True)
            topic = lexicon.topics[claim.name]
            yield claim if is_yes else deny(claim, topic, is_not=False)


def _asked(lexicon: Lexicon, prompt: Doc, span: Span) -> AgentQuestion:
    text = prompt.folded[slice(*span)]
    said, events = terms(text), named_in("events", text)
    claims = [*read_choices(lexicon, prompt, span), *read_figures(lexicon, prompt, span)]
    shares = {topic.spec.name: _share(topic, said) for topic in lexicon.topics.values()}
    # A flag's whole description outranks another fact's phrase inside it.
    quoted = [topic for topic in lexicon.flags if _is_quoted(topic, text)]
    if len(quoted) == 1:
        name = quoted[0].spec.name
        return AgentQuestion([name], Claim(name, True, prompt, *span))
    names = [claim.name for claim in claims]
    if not names:
        best = max(shares.values(), default=0)
        names = [name for name, share in shares.items() if share == best >= _ENOUGH_OF_A_WORDING]
    if not names:
        figures = (topic for topics in lexicon.figures.values() for topic in topics)
        names = [topic.spec.name for topic in figures if topic.events & events or topic.key_terms & said]
    if not claims and len(names) == 1 and lexicon.topics[names[0]] in lexicon.flags:
        claims = [] if lexicon.topics[names[0]].is_negative else [Claim(names[0], True, prompt, *span)]
    # "Yes" to "You haven't opened it?" may mean either.
    question = masked(prompt, span, (match.span() for match in lexicon.phrases.finditer(prompt.folded, *span)))
    has_choice = "or" in question.tags or "/" in question.folded
    is_plain = len({(claim.name, claim.value) for claim in claims}) == 1 and not (has_choice or has_denial(question))
    return AgentQuestion(names, claims[0] if is_plain else None)


def _share(topic: FactTopic, said: set[str]) -> float:
    return max((len(wording & said) / len(wording) for wording in topic.wordings), default=0.0)


def _is_quoted(topic: FactTopic, question: str) -> bool:
    wordings = (topic.spec.description, *topic.spec.translations.values())
    return any(words and words.lower() in question for words in wordings)
