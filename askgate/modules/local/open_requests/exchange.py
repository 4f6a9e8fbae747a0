"""The request that a conversation is now about, and the user's replies since."""

from dataclasses import dataclass, field

from askgate.evidence.conversation import Conversation
from askgate.evidence.reading.passage import Passage
from askgate.modules.local.open_requests.catalogue import pattern

_GIST = 600  # characters; the encoder was trained on short texts


@dataclass(slots=True)
class Reply:
    passage: Passage
    prompt: Passage | None  # the agent's questions; None where the user just went on


@dataclass(slots=True)
class Exchange:
    request: Passage
    replies: list[Reply] = field(default_factory=list)
    follows_up: bool = False  # something came before, which "this" and "it" may point to


def current_exchange(conversation: Conversation) -> Exchange | None:
    """A user's message starts a new request if the agent had just answered, and not asked."""
    exchange = None
    for passage in conversation.user:
        prompt = conversation.prompt_for(passage)
        if exchange is None or is_greeting(exchange.request) or pattern("cues", "restarting").match(passage.folded):
            exchange = Exchange(passage)
        elif prompt is not None and not _asks(prompt):
            exchange = Exchange(passage, follows_up=True)
        else:
            exchange.replies.append(Reply(passage, prompt))
    return exchange


def _asks(prompt: Passage) -> bool:
    asks = "?" in prompt.folded or pattern("cues", "prompting").search(prompt.folded)
    return bool(asks) and not pattern("cues", "closing").search(prompt.folded)


def is_greeting(passage: Passage) -> bool:
    return pattern("cues", "greeting").fullmatch(passage.folded.strip(" .!,。，")) is not None


def gist(passage: Passage) -> Passage:
    """A long message's sentences that say what is wanted: its first, its last, and any that ask for something."""
    if len(passage.text) <= _GIST:
        return passage
    spans = passage.sentences() or [(0, _GIST)]
    asking = [span for span in spans if pattern("cues", "asking").search(passage.folded, *span)]
    chosen = sorted({spans[0], *asking[:1], *asking[-1:], spans[-1]})
    return passage.with_text("\n".join(passage.text[start:end].strip()[: _GIST // 2] for start, end in chosen))
