"""The words that each language needs. A language is a folder of TOML files, here or the host's, and no code."""

import re
import tomllib
from collections.abc import Callable
from functools import cache, reduce
from pathlib import Path
from typing import Any

from askgate.languages.folders import added

DEFAULT_LANGUAGE = "en"


@cache
def load(part: str) -> dict[str, dict[str, Any]]:
    """The file `part`.toml of every language that has one, by language code."""
    files = sorted(Path(__file__).parent.glob(f"*/{part}.toml"))
    shipped = {file.parent.name: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}
    return shipped | {code: files[part] for code, files in added().items() if part in files}


@cache
def pattern(
    part: str, *keys: str, within: str = "%s", flags: int = 0, expand: Callable[[str, str], str | None] | None = None
) -> re.Pattern[str]:
    """What stands under `keys` in any language's `part`.toml, set into `within` and compiled on first use.

    An entry is a regular expression or a list of them; one that opens with `(?x)` is verbose. Where entries hold
    placeholders, `expand` takes a language's code and the last key, and gives the entry written out.
    """
    sources: list[str] = []
    for code, file in load(part).items():
        entry: Any = expand(code, keys[-1]) if expand else reduce(lambda table, key: table.get(key, {}), keys, file)
        sources += [entry] if isinstance(entry, str) else entry or []
    if not sources:
        raise LookupError(f"No language has {'.'.join(keys)} in its {part}.toml.")
    either = "|".join(f"(?x:{each[4:]})" if each.startswith("(?x)") else f"(?:{each})" for each in sources)
    return re.compile(within % f"(?:{either})", flags)


def detect_language(text: str) -> str:
    """The language with the most words in `text`, so a product code does not make Chinese English."""
    counts = {code: len(re.findall(words["word"], text)) for code, words in load("language").items()}
    return max(counts, key=lambda code: (counts[code], code == DEFAULT_LANGUAGE))


def load_shared(part: str) -> dict[str, Any]:
    """The file `part`.toml that holds for all languages."""
    return tomllib.loads(Path(__file__).with_name(f"{part}.toml").read_text(encoding="utf-8"))
