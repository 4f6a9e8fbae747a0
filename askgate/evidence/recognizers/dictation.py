"""Where the user says exact text aloud, or spells it."""

import re

from askgate.evidence.argument import Argument
from askgate.evidence.recognizers.exact import has_hidden, is_secret, without_scheme
from askgate.text.doc import Doc, Span
from askgate.text.paths import Parts
from askgate.text.spoken import Sound, find_dictated, read_sounds, spelled_runs

PLATE = re.compile(r"[^\x00-\x7f][a-z][· ]?[a-z0-9]{5,6}")  # a province's character, and then a code

_PAUSES = re.compile(r"[ ()·-]")
_NOT_A_DIGIT = re.compile(r"\D")
# Where a national number leaves no doubt of its country: North America's ten digits, and China's mobile numbers.
_COUNTRY_CODE = re.compile(r"^(?:1(?=[2-9]\d{9}$)|86(?=1\d{10}$))")
_BRITISH_MOBILE = re.compile(r"^44(?=7\d{9}$)")


def find_spoken(argument: Argument, doc: Doc) -> list[Span]:
    if doc.role != "user" or has_hidden(argument.text):
        return []
    own = str(argument.raw).strip().removeprefix("#")
    runs = spoken_codes(doc)
    if is_secret(argument):  # typed, it has been compared as it stands
        return [span for span, run in runs if run == own and " " in doc.text[slice(*span)]]
    own = own.lower()
    bare = _PAUSES.sub("", own)
    if PLATE.fullmatch(own):
        plates = ((start - 1, end) for (start, end), run in runs if _PAUSES.sub("", run.lower()) == bare[1:])
        return [span for span in plates if span[0] >= 0 and doc.text[span[0]] == own[0]]
    if bare[:1] == "+" and bare[1:].isdigit():
        return [span for span, run in runs if not any(map(str.isalpha, run)) and national(run) == national(bare)]
    if bare.isalnum():
        spans = [span for span, run in runs if _PAUSES.sub("", run.lower()) == bare]
    else:  # in "1.4.2-1", unlike in "AB-12", a dash is no mere pause
        spans = [span for span, run in runs if run.lower() in (own, own.removeprefix("v"))]
    return spans or ([] if own.isalnum() else find_dictated(_sounds(doc), without_scheme(own)))


def find_spoken_path(doc: Doc, path: Parts) -> list[Span]:
    """Speech has no capitals, so a name that has them is not given by it."""
    return find_dictated(_sounds(doc), "/".join(path).replace("//", "/")) if path else []


def respelled_addresses(doc: Doc) -> list[tuple[Span, str]]:
    """The mail address under discussion, where the user spells anew only what stands before its "@"."""
    before = doc.previous
    if doc.role != "user" or before is None or before.role == "tool" or "@" not in before.text or "@" in doc.text:
        return []
    from rapidfuzz.distance import OSA

    known = [before.folded[slice(*span)].partition("@") for span, outline in before.codes if outline == "email"]
    runs = [(span, _PAUSES.sub("", run.lower())) for span, run in spoken_codes(doc)]
    alike = ((span, run, host) for span, run in runs for name, _, host in known if 0 < OSA.distance(run, name) <= 2)
    return [(span, f"{run}@{host}") for span, run, host in alike if run.isalpha()]


def national(number: str) -> str:
    """A phone number's digits, less a country code that goes without saying."""
    digits = _NOT_A_DIGIT.sub("", number)
    return _BRITISH_MOBILE.sub("0", _COUNTRY_CODE.sub("", digits)) if number[0] == "+" else digits


def spoken_codes(doc: Doc) -> list[tuple[Span, str]]:
    found: list[tuple[Span, str]] | None = doc.memo.get("spoken codes")
    if found is None:
        found = doc.memo["spoken codes"] = list(spelled_runs(_sounds(doc)))
    return found


def _sounds(doc: Doc) -> list[Sound]:
    found: list[Sound] | None = doc.memo.get("sounds")
    if found is None:
        found = doc.memo["sounds"] = read_sounds(doc.text, doc.folded)
    return found
