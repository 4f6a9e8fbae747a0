"""Where a message gives a password or the like. It is a guess, for calls that are known to take a secret."""

import re

from askgate.languages import pattern
from askgate.text.doc import Doc, Span, per_doc

_TOKEN = re.compile(r"[!-~]+")
_GAP = re.compile(r"[ :=]*")
_QUOTED = re.compile(r"""(["'`])(.{1,200}?)\1(?![a-z0-9])""")
_ADDRESS = re.compile(r"[^@]+@[^@]+\.[a-z]{2,}|\w+://.*")
_SIGN = re.compile(r"[!#$%&*+@^~?]")
_OPENING, _CLOSING = "(\"'`", ".,;:!?)\"'`"
_SHORTEST_PIN = 4
_SHORTEST_TOKEN = 6
_LONGEST_TOKEN = 200
_MOST_WORDS = 24
_MOST_LINKS = 3


def looks_like_password(token: str) -> bool:
    """Letters with a sign, or both cases with a digit: more of a mix than an order number has."""
    if not _SHORTEST_TOKEN <= len(token) <= _LONGEST_TOKEN or " " in token or _ADDRESS.fullmatch(token):
        return False
    has_both_cases = token not in (token.lower(), token.upper())
    is_mixed = bool(_SIGN.search(token)) or (has_both_cases and any(map(str.isdigit, token)))
    return is_mixed and any(map(str.isalpha, token))


@per_doc
def announced_secrets(doc: Doc) -> list[Span]:
    """What follows "password is" or answers a question for it, and what a correction then puts in its place."""
    nouns = pattern("secrets", "nouns").finditer(doc.folded)
    found = [span for noun in nouns if (span := _secret_after(doc, noun.end()))]
    if not found and _answers_for_secret(doc):
        lead = pattern("secrets", "answers").match(doc.folded)
        found += filter(None, [_secret_after(doc, lead.end() if lead else 0)])
    after = found[0][1] if found else 0 if _follows_secret(doc) else len(doc.folded)
    for lead in pattern("secrets", "restated").finditer(doc.folded, after):
        if doc.corrects(after, lead.end()) and (span := _secret_after(doc, lead.end())):
            found.append(span)
    return sorted(set(found))


@per_doc
def given_secrets(doc: Doc) -> list[Span]:
    """Those that are announced, and any token that looks like a password."""
    announced = announced_secrets(doc)
    tokens = (_trimmed(token) for token in _TOKEN.finditer(doc.folded))
    alike = (span for span in tokens if looks_like_password(doc.text[slice(*span)]))
    return sorted({*announced, *alike})


def _answers_for_secret(doc: Doc) -> bool:
    asked = doc.previous
    if asked is None or asked.role != "assistant" or (doc.is_bare and doc.act in ("agrees", "rejects")):
        return False
    question = pattern("secrets", "asks").search(asked.folded)
    return question is not None and not asked.has_tag("and", *asked.sentence(*question.span()))


def _follows_secret(doc: Doc) -> bool:
    """Whether the same speaker's last words, just before, were a secret."""
    last = doc.previous
    if last is None or last.role != doc.role:
        return False
    spans = (_secret_after(last, noun.end()) for noun in pattern("secrets", "nouns").finditer(last.folded))
    return any(span and not last.folded[span[1] :].strip(_CLOSING + " 。") for span in spans)


def _secret_after(doc: Doc, at: int) -> Span | None:
    folded = doc.folded
    at = _past_gap(folded, at)
    for _ in range(_MOST_LINKS):
        if link := pattern("secrets", "links").match(folded, at):
            at = _past_gap(folded, link.end())
    if quoted := _QUOTED.match(folded, at):
        return quoted.span(2)
    start = end = at
    for _ in range(_MOST_WORDS):
        token = _TOKEN.match(folded, at)
        if token is None or token[0][0] in "(-" or pattern("secrets", "ends").fullmatch(token[0].rstrip(_CLOSING)):
            break
        end = max(at, _trimmed(token)[1])
        # A first word that is no plain word is the whole secret.
        if (
            end < token.end()
            or (at == start and len(token[0]) >= _SHORTEST_PIN and not token[0].isalpha())
            or folded[end : end + 1] != " "
        ):
            break
        at = end + 1
    return (start, end) if end > start else None


def _past_gap(folded: str, at: int) -> int:
    gap = _GAP.match(folded, at)
    return gap.end() if gap else at


def _trimmed(token: re.Match[str]) -> Span:
    return token.end() - len(token[0].lstrip(_OPENING)), token.start() + len(token[0].rstrip(_CLOSING))
