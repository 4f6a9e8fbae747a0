"""The request that a conversation is now about, and the user's replies since."""

from dataclasses import dataclass, field

from askgate.evidence.conversation import Conversation
from askgate.modules.local.open_requests.catalogue import pattern
from askgate.text.doc import Doc

_JUST = 5  # characters
_GIST = 600  # characters; the encoder was trained on short texts


@dataclass(slots=True)
class UserReply:
    doc: Doc
    prompt: Doc | None  # the agent's questions; None where the user just went on


@dataclass(slots=True)
class RequestDialogue:
    request: Doc
    replies: list[UserReply] = field(default_factory=list)
    follows_up: bool = False  # something came before, which "this" and "it" may point to


def current_exchange(conversation: Conversation) -> RequestDialogue | None:
    """A user's message starts a new request if the agent had just answered, and not asked."""
    exchange = None
    for doc in conversation.user:
        prompt = conversation.prompt_for(doc)
        if exchange is None or is_greeting(exchange.request) or pattern("cues", "restarting").match(doc.folded):
            exchange = RequestDialogue(doc)
        elif prompt is not None and not _asks(prompt):
            exchange = RequestDialogue(doc, follows_up=True)
        else:
            exchange.replies.append(UserReply(doc, prompt))
    return exchange


def _asks(prompt: Doc) -> bool:
    asks = "?" in prompt.folded or pattern("cues", "prompting").search(prompt.folded)
    return bool(asks) and not pattern("cues", "closing").search(prompt.folded)


def waives(doc: Doc) -> bool:
    """Whether the user leaves the details to the agent: "up to you", "just do it"."""
    assents = (cue for cue in doc.cues if "yes" in cue.tags)
    return "delegates" in doc.tags or any(doc.has_tag("only", cue.start - _JUST, cue.start) for cue in assents)


def is_greeting(doc: Doc) -> bool:
    return pattern("cues", "greeting").fullmatch(doc.folded.strip(" .!,。，")) is not None


def gist(doc: Doc) -> Doc:
    """A long message's sentences that say what is wanted: its first, its last, and any that ask for something."""
    if len(doc.text) <= _GIST:
        return doc
    spans = doc.sentences() or [(0, _GIST)]
    asking = [span for span in spans if pattern("cues", "asking").search(doc.folded, *span)]
    chosen = sorted({spans[0], *asking[:1], *asking[-1:], spans[-1]})
    return doc.with_text("\n".join(doc.text[start:end].strip()[: _GIST // 2] for start, end in chosen))
