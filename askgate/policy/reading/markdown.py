"""Markdown, split at headings so that a rule keeps its exceptions."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any

from markdown_it import MarkdownIt

from askgate.errors import InputError
from askgate.languages import pattern
from askgate.policy.reading.shapes import Placed, as_mapping, at
from askgate.policy.reading.yaml_text import read_yaml

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FILE_KEYS = ("title", "valid_from", "valid_to", "scope", "access", "metadata")
_LONGEST_WITH_SUBSECTIONS = 3_000  # characters; past this it is a chapter, not a rule


@dataclass(slots=True)
class _Section:
    level: int
    heading: str
    line: int
    whole: str
    body: str


def read_markdown(text: str, file: str, name: str) -> list[Placed]:
    """The clauses of one file. Their ids are `name`#heading."""
    shared, text = _split_front_matter(text, file)
    file_title = [str(title)] if (title := shared.pop("title", None)) else []
    sections = _sections(text)
    has_title = sum(section.level == 1 for section in sections) == 1
    clauses: list[Placed] = []
    ids: Counter[str] = Counter()
    above: list[_Section] = []
    index = 0
    while index < len(sections):
        section = sections[index]
        is_rule = bool(section.body) and section.level > int(has_title)
        end = _end_of_clause(sections, index, is_rule)
        above = [*(parent for parent in above if 0 < parent.level < section.level), section]
        body = "\n\n".join(filter(None, [section.body, *(kept.whole for kept in sections[index + 1 : end])]))
        index = end
        if not body:
            continue
        slug = "-".join(re.findall(r"\w+", section.heading.lower()))
        base = f"{name}#{slug}" if slug else name
        ids[base] += 1
        entries = {
            "id": base if ids[base] == 1 else f"{base}~{ids[base]}",
            "title": " > ".join(dict.fromkeys(file_title + [parent.heading for parent in above if parent.heading])),
            "text": body,
        }
        clauses.append(Placed(f"{file}, line {section.line + 1}", shared | entries))
    return clauses


def _end_of_clause(sections: list[_Section], first: int, is_rule: bool) -> int:
    """A rule keeps its subsections, and any section keeps the exceptions that follow it."""
    end = _end_of_subsections(sections, first) if is_rule else first + 1
    if sum(len(section.whole) for section in sections[first:end]) > _LONGEST_WITH_SUBSECTIONS:
        end = first + 1
    while end < len(sections) and sections[end].level >= sections[first].level and _is_exception(sections[end]):
        end = _end_of_subsections(sections, end)
    return end


def _end_of_subsections(sections: list[_Section], first: int) -> int:
    later = range(first + 1, len(sections))
    return next((index for index in later if sections[index].level <= sections[first].level), len(sections))


def _is_exception(section: _Section) -> bool:
    heading = pattern("policy", "markdown", "exception", within=r"[\W\d_]*%s", flags=re.IGNORECASE)
    return heading.match(section.heading) is not None


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable("inline")


def _sections(text: str) -> list[_Section]:
    """What stands before the first heading is a section of level 0."""
    lines = text.split("\n")
    tokens = _parser().parse(text)
    headings = [(0, "", 0, 0)] + [
        (int(token.tag[1]), tokens[index + 1].content, token.map[0], token.map[1])
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    ends = [start for _, _, start, _ in headings[1:]] + [len(lines)]
    return [
        _Section(level, heading, start, "\n".join(lines[start:end]).strip(), "\n".join(lines[body:end]).strip())
        for (level, heading, start, body), end in zip(headings, ends, strict=True)
        if level or any(map(str.strip, lines[:end]))
    ]


def _split_front_matter(text: str, file: str) -> tuple[dict[str, Any], str]:
    """Blank lines stand in for the front matter, so that line numbers stay true."""
    found = _FRONT_MATTER.match(text)
    if not found:
        if re.match(r"\s*---[ \t]*\n\w+:", text):
            raise InputError(f"{file}: the front matter never ends. Close it with a line of ---.")
        return {}, text
    raw = read_yaml("\n" * text.count("\n", 0, found.start(1)) + found[1], file)
    with at(f"{file}, front matter"):
        shared = dict(as_mapping(raw or {}, _FILE_KEYS))
    return shared, "\n" * found[0].count("\n") + text[found.end() :]
