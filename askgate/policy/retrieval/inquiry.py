"""A conversation as a policy question: what is asked, what the user has told, and what they have answered."""

import re
from dataclasses import dataclass, field

from askgate.evidence.conversation import Conversation
from askgate.policy.retrieval.phrases import says, sentences_of
from askgate.text.dialogue import read_answer
from askgate.text.folding import fold
from askgate.text.terms import count_words

# Where a statement runs into a question with no full stop, or with only a comma.
_LAST_PAUSE = re.compile(r"(.*)[,，](.+)", re.DOTALL)
_CAPITAL = re.compile(r"(?<=\s)[A-Z]")
_LONGEST_RUN_ON = 2_000  # characters


@dataclass(frozen=True, slots=True)
class Exchange:
    """A question of the agent's. `answer` is None unless the user gave a plain yes or no."""

    question: str
    answer: bool | None
    reply: str


@dataclass(slots=True)
class RetrievalQuery:
    questions: list[str] = field(default_factory=list)  # of the user's latest message that asks anything
    statements: list[str] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)  # questions that the user asked before

    @property
    def question(self) -> str:
        return self.questions[-1] if self.questions else ""


def read_inquiry(conversation: Conversation) -> RetrievalQuery:
    inquiry = RetrievalQuery()
    for doc in conversation.user:
        sentences = [part for sentence in sentences_of(doc.text) for part in _split_run_on(sentence)]
        prompt = conversation.prompt_for(doc)
        asked = [sentence for sentence in sentences_of(prompt.text) if _asks(sentence)] if prompt else []
        if asked and sentences:
            reply = doc.with_text(sentences[0])
            # One yes to several questions answers none for certain.
            answer = read_answer(reply) if len(asked) == 1 and not _asks(reply.text) else None
            inquiry.exchanges.append(Exchange(asked[-1], answer, reply.text))
            if answer is not None and count_words(reply.folded) <= 1:
                sentences = sentences[1:]
        if questions := [sentence for sentence in sentences if _asks(sentence)]:
            inquiry.earlier += inquiry.questions
            inquiry.questions = questions
        inquiry.statements += [sentence for sentence in sentences if not _asks(sentence)]
    if not inquiry.questions and conversation.user:
        # "I want to return this" asks too.
        inquiry.questions = sentences_of(conversation.user[0].text)
    return inquiry


def _asks(sentence: str) -> bool:
    return sentence.endswith(("?", "？")) or says("opens_question", sentence) or says("closes_question", sentence)


def _split_run_on(sentence: str) -> list[str]:
    if len(sentence) > _LONGEST_RUN_ON or not _asks(sentence):
        return [sentence]
    folded = fold(sentence)
    for capital in _CAPITAL.finditer(sentence):
        if says("opens_question", folded[capital.start() :][:20]):
            return [sentence[: capital.start()].strip(), sentence[capital.start() :]]
    parts = _LAST_PAUSE.match(sentence)
    if parts and not _asks(parts[1]) and (says("opens_question", parts[2]) or says("closes_question", parts[2])):
        return [parts[1], parts[2].strip()]
    return [sentence]
