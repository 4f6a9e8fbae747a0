"""Builds askgate/text/identification/frequencies.txt.gz from wordfreq. It needs the `words` extra."""

import gzip
from collections import defaultdict

from wordfreq import get_frequency_list

from askgate.text.identification.frequencies import TABLE

# Those of wordfreq's languages that are written in Latin letters. Other scripts give themselves away.
OTHERS = "ca cs da de es fi fil fr hu id is it lt lv nb nl pl pt ro sh sk sl sv tr vi".split()  # noqa: SIM905
RAREST_ENGLISH = 2.7  # on the Zipf scale, where 3 is once in a million words
RAREST_OTHER = 4.0


def zipfs(language: str) -> dict[str, float]:
    bands = enumerate(get_frequency_list(language))
    return {word: 9 - band / 100 for band, words in bands for word in words if len(word) > 1 and word.isalpha()}


def main() -> None:
    entries: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for language in OTHERS:
        for word, zipf in zipfs(language).items():
            if zipf >= RAREST_OTHER:
                entries[word][language] = zipf
    for word, zipf in zipfs("en").items():
        if zipf >= RAREST_ENGLISH or (word in entries and zipf >= 2):
            entries[word]["en"] = zipf
    lines = sorted(
        " ".join([word, *(f"{language}{round(zipf * 2):x}" for language, zipf in found.items())]).encode()
        for word, found in entries.items()
    )
    TABLE.write_bytes(gzip.compress(b"\n" + b"\n".join(lines) + b"\n", mtime=0))


if __name__ == "__main__":
    main()
