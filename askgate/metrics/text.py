"""Users' text, made fit to show in a report."""

import json
import re

_LONGEST = 600
_GAP = " […] "
# Controls other than tab and newline, line separators, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def shortened(text: str, longest: int = _LONGEST) -> str:
    """`text` at a bounded length, with what cannot be seen spelt out. Both ends stay: a correction comes last."""
    cut = _ends(text, longest).replace("\r\n", "\n")
    return _ends(_UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], cut), longest)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def _ends(text: str, longest: int) -> str:
    kept = (longest - len(_GAP)) // 2
    return text if len(text) <= longest else text[:kept] + _GAP + text[-kept:]
