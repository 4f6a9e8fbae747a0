"""Finds a pack's files and reads each by its suffix."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from askgate.errors import InputError
from askgate.inputs.limits import too_deep
from askgate.policy.pack import Pack
from askgate.policy.reading.building import MAX_CLAUSES, build_pack, too_many_clauses
from askgate.policy.reading.shapes import Placed
from askgate.policy.values import brief

_MARKDOWN = (".md", ".markdown")


def load_pack(source: str | PathLike[str] | Mapping[str, Any] | Pack) -> Pack:
    """The pack in a YAML, JSON, JSON Lines or Markdown file, a folder of Markdown, or a mapping.

    Raises InputError with the file, the clause and the fix if the pack has a fault.
    """
    if isinstance(source, Pack):
        return source
    if isinstance(source, Mapping):
        return build_pack(source, origin="policy", name="policy")
    if not isinstance(source, str | PathLike) or source == "":
        raise InputError(f"policy is {brief(source)}. Give the path of a pack, or a mapping.")
    path = Path(source)
    try:
        document = _read_document(path)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}. Give the path of a readable pack.") from None
    return build_pack(document, origin=str(path), name=path.absolute().stem)


def _read_document(path: Path) -> Any:
    suffix = path.suffix.lower()
    if path.is_dir():
        found = [file for file in sorted(path.rglob("*")) if file.suffix.lower() in _MARKDOWN and not file.is_dir()]
        files = [file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts)]
        if not files:
            raise InputError(f"{path}: the folder holds no .md file. Add one, or give the path of a pack's file.")
        return _read_markdown_files(files, path)
    if suffix in _MARKDOWN:
        return _read_markdown_files([path], path.parent)
    text = _read_text(path)
    if suffix in (".jsonl", ".ndjson"):
        return _read_json_lines(text, str(path))
    if suffix == ".json":
        return _read_json(text, str(path), 1)
    if suffix in (".yaml", ".yml"):
        from askgate.policy.reading.yaml_text import read_yaml

        return read_yaml(text, str(path))
    raise InputError(f"{path}: the format is unknown. End the name in .yaml, .json, .jsonl or .md.")


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8. Save the file as UTF-8.") from None


def _read_markdown_files(files: list[Path], root: Path) -> list[Placed]:
    from askgate.policy.reading.markdown import read_markdown

    clauses: list[Placed] = []
    for file in files:
        clauses += read_markdown(_read_text(file), str(file), file.relative_to(root).as_posix())
        if len(clauses) > MAX_CLAUSES:
            raise too_many_clauses(str(root))
    return clauses


def _read_json_lines(text: str, file: str) -> dict[str, Any]:
    """A clause on each line. A first line with `facts` or `name`, and no `id`, holds the pack's other keys."""
    clauses: list[Placed] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{file}, line {number}"
        if not isinstance(entries := _read_json(line, file, number), dict):
            raise InputError(f'{place}: found {brief(entries)}. Write one {{"id": ..., "text": ...}} on each line.')
        clauses.append(Placed(place, entries))
        if len(clauses) > MAX_CLAUSES + 1:
            raise too_many_clauses(file)
    if clauses and clauses[0].keys() & {"facts", "name", "version"} and not clauses[0].keys() & {"id", "text"}:
        head, *others = clauses
        if "clauses" in head and others:
            raise InputError(f'{head.place}: "clauses" stands beside other lines. Give each clause its own line.')
        return {"clauses": others} | head
    return {"clauses": clauses}


def _read_json(text: str, file: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"{file}, line {line + error.lineno - 1}"
        raise InputError(f"{where}: not JSON ({error.msg}, column {error.colno}). Fix the syntax there.") from None
    except RecursionError:
        raise too_deep(f"{file}, line {line}") from None
    except ValueError as error:
        raise InputError(f"{file}, line {line}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise InputError(f'the key "{key}" is repeated. Keep one, or make a list.')
        entries[key] = value
    return entries


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
