"""SQL, shell commands, other operations and search queries: which fields hold one, and whether a call only reads."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from askgate.caching import sized_cache
from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.programs.model import Program
from askgate.evidence.programs.operations import is_operation, parse_document, parse_operation
from askgate.evidence.programs.queries import parse_query
from askgate.evidence.programs.tables import names, table
from askgate.evidence.programs.wording import words, written
from askgate.evidence.specs import SlotSpec, ToolSpec, spec_of
from askgate.inputs.fields import list_fields
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import find_whole
from askgate.text.terms import group, unpack_name

SQL_OPENING = re.compile(
    r"""(?isx) select\s.{0,2000}?\bfrom\s | with\s+(?:recursive\s+)?\w+\s+as\s*\( | insert\s+(?:or\s+\w+\s+)?into\s
    | update\s+\S+\s+(?:\w+\s+)?set\s | delete\s+from\s+\S+\s*(?:$|;|(?:\w+\s+)?(?:where|using)\s) | truncate\s+table\s
    | (?:drop|alter|create)\s+(?:unique\s+)?(?:table|database|schema|index|view)\s"""
)
_COMPARISON = re.compile(r"""\w(?:"?:\S|": | ?!?[=<>~]| (?:eq|ne|[lg][te]) | (?:not ?)?in \(|\(\w+, ?')""")


class Programs(Recognizer):
    """Its value is the text as written, since case and spaces count."""

    family = "program"

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        spans = find_whole(doc.folded, argument.text.rstrip(";"))
        found = [Mention(doc, *span, argument.raw) for span in spans]
        return [each for each in found if self.type != "shell" or each.text == argument.value.rstrip(";")]

    def key(self, argument: Argument, cell: Any) -> str:
        return str(cell).strip()

    def holds(self, argument: Argument) -> bool:
        raise NotImplementedError


class Sql(Programs):
    type = "sql"

    def holds(self, argument: Argument) -> bool:
        tool, spec = argument.tool, argument.spec
        if runs_programs(tool):
            is_its_text = spec.head in group("search") and not words("sql_tools").isdisjoint(tool.terms | spec.terms)
            is_a_note = spec.head in group("working") or argument.field.name in written("remark_fields")
            looks_so = SQL_OPENING.match(argument.text) or (is_its_text and _opens_with_a_keyword(argument.text))
            return spec.head == "sql" or (bool(looks_so) and not is_a_note)
        is_run = spec.head == "sql" or spec.head in group("search") or not words("sql_tools").isdisjoint(tool.terms)
        return tool.changes_things and is_run and bool(SQL_OPENING.match(argument.text))


class Shell(Programs):
    type = "shell"

    def holds(self, argument: Argument) -> bool:
        tool, spec = argument.tool, argument.spec
        is_a_shell = not words("shell_tools").isdisjoint(tool.terms | spec.terms)
        if spec.head in words("shell_fields"):
            return (is_a_shell or _opens_with_a_command(argument.text)) and (tool.changes_things or runs_programs(tool))
        if not runs_programs(tool) or words("shell_tools").isdisjoint(tool.terms):
            return False
        return spec.head in words("argument_fields") or (
            argument.field.required and spec.head in words("script_fields")
        )


class Operations(Programs):
    """GraphQL, Cypher or a call in MongoDB's shell."""

    type = "operation"

    def holds(self, argument: Argument) -> bool:
        is_its_text = argument.spec.head in group("search") | words("operation_fields")
        return runs_programs(argument.tool) and is_its_text and is_operation(argument.raw.strip())


class Queries(Programs):
    """A search that picks what a tool changes. Any other search is the agent's own work."""

    type = "query"

    def holds(self, argument: Argument) -> bool:
        tool = argument.tool
        if argument.spec.head not in words("query_fields") or not tool.changes_things or tool.creates:
            return False
        return tool.removes or (not runs_programs(tool) and bool(_COMPARISON.search(argument.text)))


_PROGRAMS = (Operations(), Sql(), Shell(), Queries())


def read_program(argument: Argument) -> bool:
    """Gives the argument its type if it holds a program, and says whether it does."""
    raw, field = argument.raw, argument.field
    if (
        isinstance(raw, str)
        and argument.text
        and field.name
        and not field.options
        and _may_hold_one(argument.tool, argument.spec)
    ):
        for recognizer in _PROGRAMS:
            if recognizer.holds(argument):
                argument.typed(recognizer, raw.strip())
                return True
    return False


@sized_cache
def _may_hold_one(tool: ToolSpec, spec: SlotSpec) -> bool:
    heads = words("shell_fields") | words("query_fields") | group("search") | {"sql"}
    return runs_programs(tool) or (
        tool.changes_things and (spec.head in heads or bool(tool.terms & words("sql_tools")))
    )


@sized_cache
def runs_programs(tool: ToolSpec) -> bool:
    """Whether all that the tool does is run what it is given, as against saving, sending or scheduling it."""
    does_more = (group("acts") | group("removes") | words("keepers")) - {"write"}
    return not tool.name_terms.isdisjoint(words("runners")) and tool.name_terms.isdisjoint(does_more)


def text_of(argument: Argument, arguments: Sequence[Argument]) -> str:
    """The whole program, where a command comes as a list of words or apart from its arguments."""
    text: str = argument.value
    if argument.type != "shell" or argument.field.name.endswith("commands"):
        return text
    heads = words("shell_fields") | words("argument_fields")
    pieces = [each for each in arguments if each.raw not in (None, [], "") and each.spec.head in heads]
    pieces = [
        each for each in pieces if each.field.keys[: -1 - each.in_list] == argument.field.keys[: -1 - argument.in_list]
    ]
    if len(pieces) < 2 or argument not in pieces:
        return text
    pieces.sort(key=lambda each: each.spec.head not in words("shell_fields"))
    return " ".join(shlex.quote(str(each.raw)) if each.in_list else str(each.raw) for each in pieces)


def parse(kind: str, text: str) -> Program:
    if kind == "sql":
        from askgate.evidence.programs.sql import parse_sql  # late, as is the next: each loads a parser

        return parse_sql(text)
    if kind == "shell":
        from askgate.evidence.programs.shell import parse_shell

        return parse_shell(text)
    if kind == "operation":
        return parse_operation(text)
    return parse_document(text) if text.startswith("{") else parse_query(text)


def as_called(tool: Tool, call: dict[str, Any]) -> Tool:
    """The tool as this one call uses it: a read where its programs only read, and irreversible where one writes."""
    spec = spec_of(tool)
    if not runs_programs(spec):
        return tool
    arguments = [Argument(field, spec, field.value) for field in list_fields(tool, call) if field.present]
    typed = list(filter(read_program, arguments))
    programs = [parse(each.type, text_of(each, arguments)) for each in typed]
    if any(program.writes for program in programs):
        return tool if spec.changes_things else replace(tool, irreversible=True, is_declared=True)
    others = (each for each in arguments if each not in typed and each.raw)
    does_more = any(words("feeding_fields") & {*unpack_name(str(each.field.keys[0])).split()} for each in others)
    if programs and all(program.is_read for program in programs) and not does_more:
        return replace(tool, irreversible=False)
    is_only_named_so = bool(programs) and tool.irreversible and not spec.changes_things
    return replace(tool, is_declared=True) if is_only_named_so else tool


def _opens_with_a_keyword(folded: str) -> bool:
    return re.split(r"[\s;]", folded, maxsplit=1)[0] in names("sql", "keywords") or folded.startswith(("--", "/*", "("))


def _opens_with_a_command(folded: str) -> bool:
    first, commands = folded.split(maxsplit=1)[0], table("commands")
    known = (names("commands", "reads"), names("commands", "dispatchers"), commands["writes"], commands["read_flags"])
    return first == "sudo" or first.startswith("./") or any(first in each for each in known)
