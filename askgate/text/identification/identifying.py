"""Tells a message's language by its script, or by how common its words are. Names, codes and quotations say nothing."""

import re
from collections import defaultdict
from functools import cache
from unicodedata import normalize

from askgate.languages import DEFAULT_LANGUAGE, load
from askgate.text.identification.frequencies import frequencies

UNDETERMINED = "und"  # ISO 639: a language, but none that can be named

_SAMPLE = 300  # characters from each end of a message
_QUOTED = re.compile(
    r"""```.*?(?:```|\Z)|(?<![^\W_])(["'`])[^\n]*?\1(?![^\W_])|[“„«「《‘][^\n]*?[”“»」》’]""", re.DOTALL
)
_WORD = re.compile(r"""(?<![^\s(¿¡"'“„«，。])([^\W\d_]+)(?:['’-][^\W\d_]+)?(?=[,.!?;:)"'”»…]*(?:\s|\Z))""")
_BEYOND_LATIN = r"[^\W\d_\x00-\u036f\u1e00-\u1eff\u2000-\u2bff\uff00-\uff5e\U0001d400-\U0001d7ff]+"  # slow to compile
_KANA = re.compile("[\u3041-\u3096]")  # hiragana, which carries Japanese grammar and is seldom borrowed
_KATAKANA = re.compile("[\u30a1-\u30fa]")

_PLAIN_SHARE = 6  # with one telling word in so many, a message needs no closer look
_UNLISTED = 2.0  # the Zipf frequency that is assumed for a word which a language's list lacks
_BORROWED = 2.5  # above this in English, a word may be a loan or a name
_COMMON = 4.5
_TELLING = 6.0
_MOST_PER_WORD = 3.0  # of evidence, in Zipf units
_ACCENTED = 2.0  # for an unlisted word with a letter that English lacks
_UNKNOWN = 0.45  # for any other unlisted word: it may as well be a slip or a name
_NAME_WEIGHT = 0.25  # of a capitalised word inside a sentence, which may also be a German noun
_OPENING = 1.5  # for English, where a common word of its own comes first: that is the verb of a terse request
_ENOUGH = 1.5
_ENOUGH_IN_LOANS = 7.0
_LONG_WORD = 8  # letters


def identify(text: str) -> str | None:
    """The language's code, or None for words that are in no language, such as "ok" or an identifier."""
    sample = text if len(text) <= 2 * _SAMPLE else f"{text[:_SAMPLE]}\n{text[-_SAMPLE:]}"
    if sample.isascii() and _is_plain_english(sample):
        return DEFAULT_LANGUAGE
    own = normalize("NFC", _QUOTED.sub(" 0 ", sample))
    own = own if any(map(str.isalpha, own)) else sample
    return (None if own.isascii() else _by_script(own)) or _by_words(own)


def is_readable(language: str | None) -> bool:
    """Whether code knows how the language negates, corrects and replies."""
    return language is None or bool(load("cues").get(language, {}).get("cues"))


def _is_plain_english(sample: str) -> bool:
    words = sample.split()
    telling = sum(map(_telling_words(DEFAULT_LANGUAGE).__contains__, words))
    return telling * _PLAIN_SHARE >= len(words) and (telling > 2 or telling * 2 >= len(words) > 0)


@cache
def _telling_words(language: str) -> frozenset[str]:
    return frozenset(load("language")[language].get("telling", "").split())


def _by_script(text: str) -> str | None:
    """The language of what is not in Latin letters, unless that is only a name or a term in a Latin sentence."""
    runs = [run for run in re.findall(_BEYOND_LATIN, text) if len(run) > 1 or not "\u0370" <= run <= "\u03ff"]  # π, Δ
    letters = "".join(runs)
    latin = sum(word.islower() for word in _WORD.findall(re.sub(_BEYOND_LATIN, " ", text)) if len(word) > 1)
    if not runs or (max(len(runs), len(letters) / _LONG_WORD) <= latin and _by_words(text) == DEFAULT_LANGUAGE):
        return None
    if len(_KANA.findall(letters)) * 10 > len(letters) or len(_KATAKANA.findall(letters)) * 2 > len(letters):
        return "ja"
    own = {code: sum(map(len, re.findall(words["word"], " ".join(runs)))) for code, words in load("language").items()}
    best = max(own, key=own.__getitem__)
    return best if own[best] * 2 >= len(letters) else UNDETERMINED


def _by_words(text: str) -> str | None:
    """Each language is set against English, by the sum of how much commoner the words are in it."""
    gains: defaultdict[str, float] = defaultdict(float)
    anchored: set[str] = set()  # the languages with a word that English has not borrowed, as it has "el paso"
    base = 0.0  # what a language that lists none of the words would score
    needed, counted = _ENOUGH_IN_LOANS, 0  # by a language that is not anchored
    for match in _WORD.finditer(text):
        word = match[1].replace("İ", "i").casefold()
        if len(word) < 2 or (not word.isascii() and re.match(_BEYOND_LATIN, word)):
            continue
        found = _frequencies(word, match[0])
        english, is_name = found.pop(DEFAULT_LANGUAGE, _UNLISTED), _is_name(text, match)
        if is_name:
            unlisted = 0.0
        elif english == _UNLISTED:
            unlisted = _UNKNOWN if word.isascii() else _ACCENTED
            needed = min(needed, 2 * _ENOUGH if word.isascii() else _ENOUGH)
        else:
            unlisted = max(_UNLISTED - english, -_MOST_PER_WORD)
        if not is_name and not text[: match.start()].strip() and english > max(_COMMON, *found.values(), 0):
            base -= _OPENING
        counted += not is_name
        base += unlisted
        if english <= _BORROWED and (counted or not is_name):
            anchored.update(found)
        for code, zipf in found.items():
            gain = max(min(zipf - english, _MOST_PER_WORD), -_MOST_PER_WORD)
            gains[code] += max(gain * (_NAME_WEIGHT if is_name else 1) - unlisted, 0)
    likely = [code for code, gain in gains.items() if base + gain >= (_ENOUGH if code in anchored else needed)]
    if (likely or base >= _ENOUGH) and len(text.split()) > 1:
        return max(likely, key=lambda code: (gains[code], is_readable(code)), default=UNDETERMINED)
    return DEFAULT_LANGUAGE if counted > 1 and base + max(gains.values(), default=0) < 0 else None


def _frequencies(word: str, as_written: str) -> dict[str, float]:
    """A folder's telling words stand in for what the table lacks: contractions, and whole languages."""
    if (whole := as_written.lower().replace("’", "'")) != word and whole in _telling_words(DEFAULT_LANGUAGE):
        return {DEFAULT_LANGUAGE: _TELLING}
    return {code: _TELLING for code in load("language") if word in _telling_words(code)} | frequencies(word)


def _is_name(text: str, word: re.Match[str]) -> bool:
    """Whether the word is capitalised for its own sake, or links two that are, as in "Pride and Prejudice"."""
    before, after = text[: word.start()].rstrip(" ¿¡"), text[word.end() :].lstrip(" ")
    if word[1].islower():
        is_link = word[1] in _name_links() and after[:1].isupper()
        return is_link and " " in before and before.rpartition(" ")[2].istitle()
    if text.isupper():
        return False
    is_all_names = text.istitle() and not any(map(str.isdigit, text))
    return is_all_names or bool(before and before[-1] not in ".!?\n")


@cache
def _name_links() -> frozenset[str]:
    return frozenset(word for words in load("language").values() for word in words.get("name_links", "").split())
