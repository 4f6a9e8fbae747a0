"""The words that each language needs. A language is a folder of TOML files here, and no code."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DEFAULT_LANGUAGE = "en"


@cache
def load(part: str) -> dict[str, dict[str, Any]]:
    """The file `part`.toml of every language that has one, by language code."""
    files = sorted(Path(__file__).parent.glob(f"*/{part}.toml"))
    return {file.parent.name: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def detect_language(text: str) -> str:
    """The language with the most words in `text`, so a product code does not make Chinese English."""
    counts = {code: len(re.findall(words["word"], text)) for code, words in load("language").items()}
    return max(counts, key=lambda code: (counts[code], code == DEFAULT_LANGUAGE))


def load_shared(part: str) -> dict[str, Any]:
    """The file `part`.toml that holds for all languages."""
    return tomllib.loads(Path(__file__).with_name(f"{part}.toml").read_text(encoding="utf-8"))
