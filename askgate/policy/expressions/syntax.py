"""Parses CEL's text into a tree."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.limits import MAX_DEPTH

MAX_LENGTH = 5_000  # characters
_MAX_HEIGHT = 100  # a chain such as a + b + c is as high as it is long

_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\n]*)
    |(?P<text>[rR](?:"[^"\n]*"|'[^'\n]*')|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')
    |(?P<number>0x[0-9a-fA-F]{1,16}u?|[0-9]{1,30}u|(?:[0-9]{0,30}\.)?[0-9]{1,30}(?:[eE][+-]?[0-9]{1,2})?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*)
    |(?P<mark>&&|\|\||[<>=!]=|[-+*/%<>!?:.,()\[\]{}])""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)")
_ESCAPED = dict(zip("abfnrtv\\'\"`?", "\a\b\f\n\r\t\v\\'\"`?", strict=True))
_CONSTANTS = {"true": True, "false": False, "null": None}
_BY_PRECEDENCE = (["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">=", "in"], ["+", "-"], ["*", "/", "%"])
_PRECEDENCE = {mark: level for level, marks in enumerate(_BY_PRECEDENCE) for mark in marks}

Kind = Literal["constant", "name", "index", "call", "operator", "list", "map"]


@dataclass(frozen=True, slots=True)
class Node:
    """`a.b` is an index by a constant, and `a.f(b)` a call of `f` with the parts `a` and `b`."""

    kind: Kind
    value: Any
    parts: tuple["Node", ...]
    at: int
    height: int


@dataclass(frozen=True, slots=True)
class _Token:
    kind: str
    text: str
    at: int


def error_at(at: int, problem: str) -> InputError:
    return InputError(f"at character {at + 1}, {problem}")


def parse(source: str) -> Node:
    if len(source) > MAX_LENGTH:
        raise LimitExceeded(f"past the limit of {MAX_LENGTH:,} characters. Split it into several facts.")
    parser = _Parser(_tokens(source))
    tree = parser.expression()
    parser.expect("")
    return tree


def _tokens(source: str) -> list[_Token]:
    tokens, at = [], 0
    while at < len(source):
        if not (found := _TOKEN.match(source, at)):
            raise error_at(at, f"{source[at]!r} is not CEL. Write ==, && and ||, and put text between straight quotes.")
        if found.lastgroup != "space":
            tokens.append(_Token(str(found.lastgroup), found[0], at))
        at = found.end()
    return [*tokens, _Token("end", "", at)]


def _too_deep() -> LimitExceeded:
    return LimitExceeded(f"past the limit of {MAX_DEPTH} levels or {_MAX_HEIGHT} chained steps. Split it into facts.")


def _node(kind: Kind, value: Any, at: int, *parts: Node) -> Node:
    if (height := 1 + max((part.height for part in parts), default=0)) > _MAX_HEIGHT:
        raise _too_deep()
    return Node(kind, value, parts, at, height)


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self.waiting = tokens[::-1]
        self.depth = 0

    @property
    def next(self) -> _Token:
        return self.waiting[-1]

    def accept(self, text: str) -> bool:
        return self.next.text == text and bool(self.waiting.pop())

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(repr(text) if text else "an operator")

    def unexpected(self, wanted: str) -> InputError:
        found = f"found {self.next.text[:40]!r}" if self.next.text else "the expression ends"
        return error_at(self.next.at, f"{found} where {wanted} should stand.")

    def expression(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _too_deep()
        node = self.binary(0)
        if self.accept("?"):
            chosen = self.binary(0)
            self.expect(":")
            node = _node("operator", "?", node.at, node, chosen, self.expression())
        self.depth -= 1
        return node

    def binary(self, lowest: int) -> Node:
        left = self.unary()
        while (level := _PRECEDENCE.get(self.next.text, -1)) >= lowest:
            mark = self.waiting.pop()
            left = _node("operator", mark.text, mark.at, left, self.binary(level + 1))
        return left

    def unary(self) -> Node:
        signs = []
        while self.next.text in ("!", "-"):
            signs.append(self.waiting.pop())
        node = self.member()
        for sign in reversed(signs):
            node = _node("operator", "!" if sign.text == "!" else "negate", sign.at, node)
        return node

    def member(self) -> Node:
        node = self.primary()
        while True:
            if self.accept("["):
                node = _node("index", None, node.at, node, self.expression())
                self.expect("]")
            elif self.accept("."):
                if self.next.kind != "name":
                    raise self.unexpected("a field's name")
                name = self.waiting.pop()
                if self.accept("("):
                    node = _node("call", name.text, name.at, node, *self.items(")"))
                else:
                    node = _node("index", None, node.at, node, _node("constant", name.text, name.at))
            else:
                return node

    def primary(self) -> Node:
        token = self.next
        if self.accept("("):
            node = self.expression()
            self.expect(")")
            return node
        if self.accept("["):
            return _node("list", None, token.at, *self.items("]"))
        if self.accept("{"):
            return _node("map", None, token.at, *self.items("}"))
        if token.kind not in ("text", "number", "name"):
            raise self.unexpected("a value")
        self.waiting.pop()
        if token.kind != "name":
            return _node("constant", _text(token) if token.kind == "text" else _number(token.text), token.at)
        if token.text in _CONSTANTS:
            return _node("constant", _CONSTANTS[token.text], token.at)
        if self.accept("("):
            return _node("call", token.text, token.at, *self.items(")"))
        return _node("name", token.text, token.at)

    def items(self, closing: str) -> list[Node]:
        """A map's keys and values alternate."""
        items = []
        while not self.accept(closing):
            items.append(self.expression())
            if closing == "}":
                self.expect(":")
                items.append(self.expression())
            if self.next.text != closing and not self.accept(","):
                raise self.unexpected(f"',' or {closing!r}")
        return items


def _number(text: str) -> Decimal:
    digits = text.removesuffix("u")
    return Decimal(int(digits, 16) if digits.startswith("0x") else digits)


def _text(token: _Token) -> str:
    def unescaped(found: re.Match[str]) -> str:
        if len(found[1]) > 1:
            return chr(int(found[1][1:], 16))
        if found[1] not in _ESCAPED:
            raise error_at(token.at, f"{found[0]} is no escape. Double the backslash, or write r'...'.")
        return _ESCAPED[found[1]]

    return token.text[2:-1] if token.text[0] in "rR" else _ESCAPE.sub(unescaped, token.text[1:-1])
