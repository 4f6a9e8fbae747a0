"""A shell line as its simple commands. Loops, functions and the like are not read."""

import re
import shlex
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from askgate.caching import sized_cache
from askgate.evidence.programs.commands import add_command
from askgate.evidence.programs.model import LONGEST_PROGRAM, Program, Unreadable
from askgate.evidence.programs.tables import names

_SEQUENCES = ("program", "list", "pipeline", "redirected_statement", "subshell", "command_substitution")
_TEXTS = ("comment", "heredoc_start", "heredoc_end", "heredoc_content", "file_descriptor")
_WORDS = ("word", "number", "string", "raw_string", "concatenation", "command_name", "heredoc_body", "string_content")
_DRIVE_PATH = re.compile(r"\b[A-Za-z]:(?:\\[\w.*-]+)*(?:\\(?= |\Z))?")
_DEEPEST_SHELL = 3  # of `bash -c`
# The grammar and the shell part words differently at these.
_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]|\S\\\n|\n\\")


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


@sized_cache
def parse_shell(text: str) -> Program:
    """The result is shared, and must not be changed."""
    program = Program()
    try:
        _add_line(_DRIVE_PATH.sub(lambda path: path[0].replace("\\", "/"), text), program, 0)
    except (Unreadable, RecursionError):
        return Program(is_readable=False)
    return program


def _add_line(text: str, program: Program, depth: int) -> None:
    if len(text) > LONGEST_PROGRAM or depth > _DEEPEST_SHELL or _HIDDEN.search(text):
        raise Unreadable
    root = Parser(_bash()).parse(text.encode()).root_node
    if root.has_error:
        raise Unreadable
    _add(root, program, depth)


def _add(node: Node, program: Program, depth: int) -> None:
    if node.type == "command":
        _add_simple(node, program, depth)
    elif node.type == "file_redirect":
        _add_redirect(node, program, depth)
    elif node.type == "heredoc_redirect":
        is_literal = any(each.type == "heredoc_start" and _text(each)[0] in "'\"" for each in node.children)
        for child in node.named_children:
            if child.type == "heredoc_body" and not is_literal and re.search(r"[`$]", _text(child)):
                raise Unreadable
            if child.type in _WORDS and child.type != "heredoc_body":
                raise Unreadable  # an argument after the redirection
            _add(child, program, depth)
    elif node.type in (*_SEQUENCES, *_WORDS):
        for child in node.named_children:
            _add(child, program, depth)
    elif node.type not in _TEXTS and not re.fullmatch(r"\$(?:\w+|\?|\{\w+\})", _text(node).strip()):
        raise Unreadable


def _add_simple(node: Node, program: Program, depth: int) -> None:
    words = []
    for child in node.named_children:
        if child.type == "variable_assignment":
            name, _, value = _text(child).partition("=")
            if name not in names("commands", "variables") or not re.fullmatch(r"[\w./-]*", value):
                raise Unreadable
            continue
        _add(child, program, depth)
        if child.type != "file_redirect":
            words.append(_word(child))
    if len(words) == 3 and words[0] in names("commands", "shells") and words[1] in ("-c", "-lc"):
        if node.named_children[-1].type != "raw_string" and re.search(r"[`$]", words[2]):
            raise Unreadable
        _add_line(words[2], program, depth + 1)
    elif words:
        add_command(words, _text(node), program)


def _add_redirect(node: Node, program: Program, depth: int) -> None:
    sign = next(each.type for each in node.children if not each.is_named)
    targets = node.children_by_field_name("destination")
    if len(targets) != 1:
        raise Unreadable  # the grammar takes the command's later arguments for targets
    _add(targets[0], program, depth)
    target = _word(targets[0])
    if target.startswith(("/dev/tcp", "/dev/udp")):
        raise Unreadable
    if target != "/dev/null" and not (sign == ">&" and target.isdigit()):
        add_command([{"<": "cat", ">>": ">>", "&>>": ">>"}.get(sign, ">"), target], _text(node), program)


def _word(node: Node) -> str:
    written = _text(node)
    if "$(" in written and node.type != "raw_string":
        return written.strip('"')
    try:
        return "".join(shlex.split(written))
    except ValueError:
        raise Unreadable from None


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
