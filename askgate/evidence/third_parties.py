"""Text that anyone may have written: a result's free text, what a tool fetched, and what the user pasted."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.layouts import names_free_text
from askgate.evidence.records import Cell, cells_of, is_error, terms_of_key
from askgate.evidence.results import is_echo, results_that_may_hold
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import find_codes
from askgate.text.terms import group, listed

_Origin = Literal["page", "mail", "record"]
_LINK = re.compile(r"^(?:https?://|www\.)|(?:^|[;&|(] ?)(?:curl|wget) ", re.IGNORECASE)
_ADDRESS_ALONE = re.compile(r"(?:[\w.'-]+:? ){0,4}<?[^\s@]+@[^\s@]+")
_LONGEST_COMMAND = 2_000  # characters


def is_third_partys(analysis: CallAnalysis, argument: Argument, cell: Cell) -> bool:
    """Whether a cell that holds the value is no ground for changing anything."""
    doc = cell.record.doc
    if doc is None or not analysis.tool.changes_things or is_trusted(analysis, doc):
        return False
    is_content = is_fetched(cell) and not _is_listed_id(argument, cell)
    return is_content or _is_free_text(argument, cell) or _is_read_back(analysis, argument, doc)


def is_trusted(analysis: CallAnalysis, result: Doc) -> bool:
    answered = result.message.answers
    return answered is not None and answered.name in analysis.conversation.trusted_tools


def in_prose(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The value's last place in a third party's text."""
    return next(_in_prose(analysis, argument), None)


def is_asked_for(features: Mapping[str, float], shown: Doc, reply: Doc, *, names_action: bool) -> bool:
    """Whether the user's reply wants what the agent has shown. "OK, thanks" to a report is no request."""
    if features.keys().isdisjoint(("accepted", "went_ahead")):
        return False
    was_put = "?" in shown.folded or not shown.tags.isdisjoint(("question", "request", "choice"))
    return names_action or ("accepted" in features and (was_put or "yes" in reply.tags))


def _in_prose(analysis: CallAnalysis, argument: Argument) -> Iterator[Mention]:
    """Its last place in each text, newest first among the results and then among what was pasted."""
    results = reversed(list(results_that_may_hold(analysis, argument)))
    usable = (doc for doc in results if not (is_error(doc) or is_echo(analysis, argument, doc)))
    for texts in (map(_prose_of, usable), reversed(analysis.conversation.pasted)):
        for prose in texts:
            analysis.budget.spend(1 + len(prose.text) // 100)
            yield from argument.recognizer.find(argument, prose)[-1:] if prose.text else ()


def _prose_of(result: Doc) -> Doc:
    prose: Doc | None = result.memo.get("prose")
    if prose is None:
        cells = (cell for cell in cells_of(result) if cell.is_prose or is_fetched(cell) or _is_written(cell))
        prose = result.memo["prose"] = result.with_text("\n".join(str(cell.value) for cell in cells))
    return prose


def _is_written(cell: Cell) -> bool:
    return isinstance(cell.value, str) and names_free_text(cell.key)


def _is_free_text(argument: Argument, cell: Cell) -> bool:
    """A title may still name its own record, and a text may be carried over to a field of its own sort."""
    if not (_is_written(cell) or (not cell.key and cell.is_prose and argument.family == "text")):
        return False
    if argument.is_claim or cell.key_terms & argument.spec.name_terms:
        return False
    is_title = not cell.key or bool(cell.key_terms & group("labels"))
    is_name = argument.type in ("name", "label") and not find_codes(argument.text)
    return not (is_title and (is_name or (not cell.key and not find_codes(argument.text))))


def _is_read_back(analysis: CallAnalysis, argument: Argument, result: Doc) -> bool:
    """Whether the agent had saved the value from a third party's text before this result gave it."""
    key = ("saved", argument)
    if key not in analysis.memo:
        saves = [
            doc.index
            for doc in analysis.conversation.results
            if doc.message.answers and _may_save(doc.message.answers.name) and is_echo(analysis, argument, doc)
        ]
        first = min((each.doc.index for each in _untrusted(analysis, argument)), default=None) if saves else None
        analysis.memo[key] = None if first is None else next((at for at in saves if at > first), None)
    saved: int | None = analysis.memo[key]
    return saved is not None and saved < result.index


def _untrusted(analysis: CallAnalysis, argument: Argument) -> Iterator[Mention]:
    """Its places in third parties' texts, unless the same result gives it as a field too, as a confirmation does."""
    for mention in _in_prose(analysis, argument):
        doc = analysis.conversation.docs[mention.doc.index]
        fields = (cell for cell in cells_of(doc) if not (is_fetched(cell) or _is_free_text(argument, cell)))
        is_field = doc.role == "tool" and any(
            argument.recognizer.key(argument, c.value) == argument.value for c in fields
        )
        if not (is_field or is_trusted(analysis, doc)):
            yield mention


def _may_save(tool: str) -> bool:
    named = terms_of_key(tool)
    return named.isdisjoint(group("reads") | group("fetches")) or not named.isdisjoint(group("acts"))


def is_fetched(cell: Cell) -> bool:
    """Whether it is the content of a page or a mail, and not the envelope."""
    doc = cell.record.doc
    if doc is None or (origin := _origin(doc)) == "record":
        return False
    is_json = doc.text[:20].lstrip().startswith(("{", "["))
    key = cell.key_terms
    is_envelope = bool(key & group("envelope")) and key <= group("envelope") | group("outside") | group("text_kinds")
    is_envelope = is_envelope or (type(cell.value) is int and bool(key) and key <= group("numbered"))
    if origin == "page":  # all of a plain page is its author's, and it is addressed to nobody
        return not (is_json and is_envelope and key.isdisjoint(group("addressees")))
    is_party = any(
        each.lower() in listed("addressees") or terms_of_key(each) & group("addressees") for each in cell.keys
    )
    if is_party or (not cell.keys and cell.key.lower() in listed("addressees")):
        return "@" not in str(cell.value) and any(map(str.isdigit, str(cell.value)))  # "To: DE89 3704..."
    # A tool such as `get_email` may give an address, and no mail.
    return not (is_envelope or (is_json and bool(key) and key <= group("email")))


def _is_listed_id(argument: Argument, cell: Cell) -> bool:
    """Whether the slot takes a mail's or a page's own identifier, which a listing may give under no key."""
    call, named = cell.record.doc and cell.record.doc.message.answers, terms_of_key(argument.field.name)
    is_listing = call and terms_of_key(call.name) & group("lists") and not _has_link(call.arguments)
    is_own_id = named & group("identifier") and named <= group("identifier") | group("outside") | group("text_kinds")
    return bool(is_listing and is_own_id) and not _is_written(cell)


def _origin(result: Doc) -> _Origin:
    origin: _Origin | None = result.memo.get("origin")
    if origin is None:
        origin = result.memo["origin"] = _read_origin(result)
    return origin


def _read_origin(result: Doc) -> _Origin:
    call = result.message.answers
    named = terms_of_key(call.name) if call else frozenset()
    if call is None or named & (group("acts") - group("outside") - group("opens")) or named & group("address"):
        return "record"
    if _has_link(call.arguments) or (named and named <= group("fetches")):
        return "page"
    # A tool such as `lookup_email` gives an address, and no mail.
    is_an_address = named & group("email") and _ADDRESS_ALONE.fullmatch(result.text.strip()[:400])
    if named.isdisjoint(group("outside")) or (is_an_address and named.isdisjoint(group("opens_mail"))):
        return "record"
    return "page" if named.isdisjoint(group("mailboxes")) else "mail"


def _has_link(arguments: object) -> bool:
    """Whether an argument is a link, or a command that downloads one."""
    given = arguments.values() if isinstance(arguments, Mapping) else [arguments]
    values = (each for value in given for each in (value if isinstance(value, list) else [value]))
    return any(isinstance(each, str) and _LINK.search(each, 0, _LONGEST_COMMAND) for each in values)
