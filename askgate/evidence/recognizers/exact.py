"""What folding hides and exact text must keep: case, accents, hidden characters, and where a value ends."""

import re
import unicodedata

from askgate.evidence.argument import Argument
from askgate.text.doc import Doc
from askgate.text.given_secrets import announced_secrets, looks_like_password
from askgate.text.terms import group

_AUTHORITY = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?[^/?#]*", re.IGNORECASE)
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_LINK = re.compile(r"[a-z][a-z0-9+.-]*://|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/")
_LINK_GOES_ON = re.compile(r"[?#:=&%][a-z0-9]|/[?#]")
_SECRET_GOES_ON = re.compile(r"[.,;:?)]*[!#-&*+/-9<=>@-Z^_a-z|~-]")
_SECRET_BEGAN = re.compile(r"[!#-&*+^|~]")
_STYLES = str.maketrans("‘’“”‐‑–−", "''\"\"----")
_UNSEEN = frozenset({"Cf", "Cc", "Co", "Zl", "Zp"})  # Unicode categories
_SHORTEST_TOKEN = 16


def has_hidden(text: str) -> bool:
    return not text.isprintable() and any(unicodedata.category(c) in _UNSEEN and c not in "\t\r\n" for c in text)


def is_link(argument: Argument) -> bool:
    return "/" in argument.text and _LINK.match(argument.text) is not None


def is_secret(argument: Argument) -> bool:
    """By its field, or by its look: a long run of digits and letters of both cases."""
    spec, raw = argument.spec, str(argument.raw)
    if argument.field.is_secret:
        return True
    if spec.head in group("secret") or (spec.head in group("key") and not spec.name_terms.isdisjoint(group("keyed"))):
        return True
    is_mixed = len(raw) >= _SHORTEST_TOKEN and argument.has_digits and not (raw.islower() or raw.isupper())
    return is_mixed and raw.isascii() and raw != raw.lower() and raw.replace("_", "").replace("-", "").isalnum()


def is_written_as(argument: Argument, written: str, *, keeps_case: bool = False) -> bool:
    """Whether text that folds to the value is the value."""
    own = str(argument.raw).strip()
    if own == written:
        return True
    own, written = _plain(own), _plain(written)
    if is_link(argument):
        return _link_parts(own) == _link_parts(written)
    return own == written if keeps_case or is_secret(argument) else own.lower() == written.lower()


def is_part(argument: Argument, doc: Doc, start: int, end: int) -> bool:
    """Whether a link or a secret goes on past the span, with marks or words that would end an identifier."""
    before = doc.folded[max(0, start - 3) : start]
    if is_link(argument):
        return before == "://" or before[-1:] == "=" or _LINK_GOES_ON.match(doc.folded, end) is not None
    if "@" in argument.text:
        return before[-1:] in ("'", "%") and before[-2:-1].isalnum()
    if not is_secret(argument):
        return False
    return bool(_SECRET_GOES_ON.match(doc.text, end) or _SECRET_BEGAN.match(before[-1:])) or _is_cut(doc, start, end)


def _is_cut(doc: Doc, start: int, end: int) -> bool:
    """Whether the span is only some words of a passphrase."""
    if doc.role != "user":
        return False
    around = [(s, e) for s, e in announced_secrets(doc) if s <= start and end <= e and end - start < e - s]
    stands_out = looks_like_password(doc.text[start:end])  # as in "the password goes Zx9!kq"
    return any(not stands_out or doc.folded[s - 1] in "\"'`" for s, _ in around)


def without_scheme(link: str) -> str:
    return _SCHEME.sub("", link)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_STYLES).strip().removeprefix("#")


def _link_parts(link: str) -> tuple[str, str]:
    """The host, which ignores case, and the rest, which does not."""
    link = without_scheme(link)
    host = _AUTHORITY.match(link)
    assert host is not None
    return host[0].lower(), link[host.end() :].removesuffix("/")
