"""The local reader's answer for a request without a tool."""

from collections.abc import Iterator, Mapping

from askgate.evidence.quotes import is_said
from askgate.modules.local.heads import Head
from askgate.modules.local.models import Models
from askgate.modules.local.open_requests.answers import answered, known_to_host
from askgate.modules.local.open_requests.catalogue import Detail, entry, names, pattern
from askgate.modules.local.open_requests.choosing import choose_details
from askgate.modules.local.open_requests.exchange import RequestDialogue, current_exchange, gist, waives
from askgate.modules.local.open_requests.given import NamedThings
from askgate.modules.reader import ReaderFailed
from askgate.modules.state import CheckState
from askgate.signatures import Annotation
from askgate.text.doc import Doc

_ROUNDS = 2  # a detail that is still open after so many replies is not asked again
_LATEST_REPLIES = 8
_RISK = 0.6
_LEFT_OPEN = 0.3  # between the default thresholds: shown on the card, and not asked
_POINTED_AT = ("material", "referent")  # what "this" may stand for


def annotate(state: CheckState, models: Models, heads: Mapping[str, Head]) -> list[Annotation]:
    conversation, language = state.conversation, state.conversation.language
    exchange = current_exchange(conversation)
    if exchange is None:
        raise ReaderFailed("found no message from the user")
    request = gist(exchange.request)
    in_view = exchange.follows_up or bool(conversation.results)
    unsaid = [
        detail
        for detail in choose_details(NamedThings(request), models, heads, state.threshold_shift)
        if not (in_view and detail.name in _POINTED_AT)
        and not _given_further_in(exchange.request, request, detail)
        and not known_to_host(conversation, detail)
    ]
    notes = []
    for reply in exchange.replies[-_LATEST_REPLIES:]:
        for detail, quote in answered(reply, unsaid, language, models).items():
            unsaid.remove(detail)
            if is_said(conversation, quote):
                description = entry("details", detail.name, language)["description"]
                notes.append(_note(path=detail.name, support="stated", quote=quote, description=description))
    done = _has_said_enough(exchange)
    return [*notes, *(_unsaid(detail, language, done) for detail in unsaid), *_risks(request, language)]


def _given_further_in(whole: Doc, request: Doc, detail: Detail) -> bool:
    return whole is not request and ("material" in detail.given_by or bool(detail.given.search(whole.folded)))


def _has_said_enough(exchange: RequestDialogue) -> bool:
    replies = [reply for reply in exchange.replies if reply.doc.act not in ("asks", "defers")]
    waived = any(waives(reply.doc) for reply in exchange.replies)
    return waived or sum(reply.prompt is not None for reply in replies) >= _ROUNDS


def _unsaid(detail: Detail, language: str, left_open: bool) -> Annotation:
    wording = entry("details", detail.name, language)
    return _note(
        path=detail.name,
        support="unstated",
        kind=detail.kind,
        severity=_LEFT_OPEN if left_open else detail.severity,
        description=wording["description"],
        question=wording["question"],
        options=wording.get("options", []),
    )


def _risks(request: Doc, language: str) -> Iterator[Annotation]:
    sentences = [request.folded[start:end] for start, end in request.sentences()]
    ahead = " ".join(sentence for sentence in sentences if pattern("cues", "future").search(sentence))
    risks = [name for name in names("risks") if pattern("risks", name, "when").search(ahead)]
    if not risks and pattern("cues", "predicting").match(request.folded):
        risks = ["future_outcome"]
    for name in risks:
        description = entry("risks", name, language)["description"]
        yield _note(path=name, support="unstated", kind="aleatoric", severity=_RISK, description=description)


def _note(**fields: object) -> Annotation:
    return Annotation.model_validate(fields)
