"""A schema's patterns, which are ECMA-262, run by `regex`: unlike the ECMA-262 engines, it takes a time limit."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

# `regex` unrolls counted repeats as it compiles, so a pattern's size counts them in.
_MAX_SIZE = 20_000
_MAX_CACHED_SIZE = 1_000

_SETS = {
    "d": "0-9",
    "w": "0-9A-Za-z_",
    "s": r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
}
_ANY = r"\x00-\U0010ffff"
_OUTSIDE_A_CLASS = {".": r"[^\n\r\u2028\u2029]", "$": r"\Z", r"\b": r"(?a:\b)", r"\B": r"(?a:\B)", "{": r"\{"}
_INSIDE_A_CLASS = {each: "\\" + each for each in "[&|~^"}
_ESCAPE = r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|u[\da-f]{4}|x[\da-f]{2}|[pu]\{[^{}]*\}|k<\w+>|c[a-z]|.)"
_TOKENS = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\\\]])*\]?|\{{\d{{1,9}}(?:,\d*)?\}}|.", re.DOTALL | re.IGNORECASE)
_MEMBER = rf"{_ESCAPE}|."
_RANGES = re.compile(rf"({_MEMBER})(?:-({_MEMBER}))?", re.DOTALL | re.IGNORECASE)


def compile_pattern(pattern: str) -> "Pattern[str] | None":
    """None if it is malformed or too large."""
    if len(pattern) > _MAX_SIZE:
        return None
    size = _size(pattern) if len(pattern) > _MAX_CACHED_SIZE else _cached_size(pattern)
    if size > _MAX_SIZE:
        return None
    return _compile(pattern) if max(size, len(pattern)) > _MAX_CACHED_SIZE else _cached_compile(pattern)


def _size(pattern: str) -> int:
    groups, last = [0], 0
    for token in _TOKENS.findall(pattern):
        if token == "(":
            groups.append(0)
            continue
        if token == ")" and len(groups) > 1:
            last = added = groups.pop()
        elif token[0] == "{" and len(token) > 1:
            added = last * int(token[1:-1].partition(",")[0])
            last += added
        else:
            last = added = 1
        groups[-1] += added
        if groups[-1] > _MAX_SIZE:
            break
    return sum(groups)


def _compile(pattern: str) -> "Pattern[str] | None":
    import regex

    try:
        source = "".join(map(_translate, _TOKENS.findall(pattern)))
        # Version 1 has classes within classes, but must be told not to fold "ß" to "ss".
        return regex.compile("(?-f)" + source, regex.VERSION1, cache_pattern=False)
    except (regex.error, ValueError, OverflowError, RecursionError):
        return None


_cached_size = lru_cache(maxsize=256)(_size)
_cached_compile = lru_cache(maxsize=256)(_compile)


def _translate(token: str) -> str:
    if token[0] == "[":
        return _character_class(token)
    if _is_set(token):
        return f"[{'^' * token.isupper()}{_SETS[token[1].lower()]}]"
    if token.startswith(r"\k<") or re.fullmatch(r"\\[1-9]", token):
        group = token[1:].removeprefix("k<").removesuffix(">")
        return rf"(?({group})\g<{group}>)"  # a group that took no part matches the empty text
    return _OUTSIDE_A_CLASS.get(token) or _character(token)


def _character_class(token: str) -> str:
    if not token.endswith("]"):
        raise ValueError("the class is not closed")
    is_negated = token[1] == "^"
    members = []
    for first, last in _RANGES.findall(token[1 + is_negated : -1]):
        is_range = last and not (_is_set(first) or _is_set(last))
        members.append(("-" if is_range else r"\-").join(_member(each) for each in (first, last) if each))
    if not members:
        return f"[{_ANY}]" if is_negated else "(?!)"
    return f"[{'^' * is_negated}{''.join(members)}]"


def _member(token: str) -> str:
    if _is_set(token):
        return _translate(token) if token.isupper() else _SETS[token[1]]
    return r"\-" if token == "-" else _INSIDE_A_CLASS.get(token) or _character(token)


def _is_set(token: str) -> bool:
    return len(token) == 2 and token[0] == "\\" and token[1].lower() in _SETS


def _character(token: str) -> str:
    """The ways to write one character that `regex` lacks. All else is left as it is."""
    if token.startswith(r"\u{"):
        return rf"\U{int(token[3:-1], 16):08x}"
    if token.startswith(r"\u") and len(token) == 12:
        pair = bytes.fromhex(token.replace(r"\u", "")).decode("utf-16-be")
        return rf"\U{ord(pair):08x}"
    if token.startswith(r"\c") and len(token) == 3:
        return rf"\x{ord(token[2]) % 32:02x}"
    return token
