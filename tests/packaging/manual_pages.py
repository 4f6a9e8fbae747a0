"""The README and the pages under docs/: their code blocks, links and anchors."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@dataclass
class Block:
    language: str
    code: str
    page: Path
    line: int  # of the opening fence
    file: str | None  # from ```yaml title="loans.yaml"
    output: str | None  # a ```text block directly after it


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_in(page):
    tokens, blocks = _tokens(page), []
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        if token.type == "fence":
            title = re.search(r'title="(.+?)"', token.info)
            output = after.content if after and after.type == "fence" and after.info == "text" else None
            language = token.info.partition(" ")[0]
            blocks.append(Block(language, token.content, page, token.map[0] + 1, title and title[1], output))
    return blocks


def links_in(page):
    inline = [child for token in _tokens(page) for child in token.children or ()]
    return [each.attrs.get("href") or each.attrs["src"] for each in inline if each.type in ("link_open", "image")]


def anchors_in(page):
    """As GitHub makes them from the headings."""
    tokens, uses = _tokens(page), Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            uses[re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")] += 1
    return {f"{slug}-{repeat}" if repeat else slug for slug, count in uses.items() for repeat in range(count)}


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
