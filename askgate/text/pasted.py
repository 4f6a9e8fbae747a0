"""Which parts of a user's message are someone else's words: a forwarded mail, quoted lines, a reported text."""

import re

from askgate.languages import pattern

_QUOTED_LINES = re.compile(r"(?:^ {0,3}>(?!>> |=| ?\d+\W*$).*\n?)+", re.MULTILINE)
_TAGGED = re.compile(r"<(e?mail|document|page|article|attachment|blockquote)\b[^<>]{0,200}>(?=\s*\n)", re.IGNORECASE)
_HANDOVER = re.compile(r"""[:：](?!//|\d)\s*|,? (?=["“])|(?=[“「])""")
_CLOSERS = {'"""': '"""', "```": "```", '"': '"', "“": "”", "「": "」", "'": "'", "‘": "’"}
_MARKS = re.compile(r'[:：>"“「]|--')
_LEAD_REACH = 120  # characters


def split_pasted(text: str) -> tuple[str, str]:
    """The user's own words, and what they pasted. Pasted text with no clear end runs to the end of the message."""
    if not _MARKS.search(text):
        return text, ""
    own, pasted, position = [], [], 0
    for start, end in sorted([*_mails(text), *_reported(text)]):
        if end > position:
            own.append(text[position:start])
            pasted.append(text[max(start, position) : end])
            position = end
    if not pasted:
        return text, ""
    return "\n".join(filter(None, (each.strip() for each in (*own, text[position:])))), "\n".join(pasted)


def _mails(text: str) -> list[tuple[int, int]]:
    spans = [lines.span() for lines in _QUOTED_LINES.finditer(text) if not _is_dictated(text, lines.start())]
    if "\n" not in text:
        return spans
    flags = re.IGNORECASE | re.MULTILINE
    if marker := pattern("parties", "pasted", "forwarded", within=r"^%s\r?$", flags=flags).search(text):
        quoted = next((end for start, end in spans if 0 <= start - marker.end() <= 3), len(text))
        spans.append((marker.start(), quoted))
    headers = pattern("parties", "pasted", "headers", within="^%s", flags=flags).search(text)
    if headers and not _is_dictated(text, headers.start()):
        spans.append((headers.start(), len(text)))
    if (tag := _TAGGED.search(text)) and not _is_dictated(text, tag.start()):
        closing = text.rfind(f"</{tag[1]}>")
        spans.append((tag.start(), closing + len(tag[1]) + 3 if closing > tag.start() else len(text)))
    return spans


def _reported(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    lead, position = pattern("parties", "pasted", "lead", within=r"%s\Z", flags=re.IGNORECASE), 0
    block_lead = pattern("parties", "pasted", "block_lead", within=r"%s\Z", flags=re.IGNORECASE)
    while handover := _HANDOVER.search(text, position):
        start = handover.end()
        reach = max(position, handover.start() - _LEAD_REACH), handover.start()
        if lead.search(text, *reach) or ("\n" in handover[0] and block_lead.search(text, *reach)):
            spans.append((start, _end_of_quote(text, start)))
            start = spans[-1][1]
        if (position := max(start, handover.start() + 1)) >= len(text):
            break
    return spans


def _end_of_quote(text: str, start: int) -> int:
    if lines := _QUOTED_LINES.match(text, start):
        return lines.end()
    opener = next((each for each in _CLOSERS if text.startswith(each, start)), None)
    if opener is None:
        return len(text)
    closer = re.escape(_CLOSERS[opener])
    # A straight quote within a sentence may be an apostrophe, or belong to a quote inside this one.
    ending = rf"(?<=[.!?\n]){closer}|{closer}(?=[.,;]?(?:\n|\Z)|[.,;] | [-–—A-Z])" if opener in "\"'‘" else closer
    found = re.compile(ending).search(text, start + len(opener))
    return found.end() if found else len(text)


def _is_dictated(text: str, start: int) -> bool:
    before = text[max(0, start - _LEAD_REACH) : start].rstrip()
    return bool(pattern("parties", "pasted", "dictates", within=r"%s\Z", flags=re.IGNORECASE).search(before))
