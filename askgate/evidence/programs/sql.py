"""SQL as the statements in it that change something."""

import logging
import re
from collections.abc import Iterator
from contextvars import ContextVar
from decimal import Decimal

import sqlglot
from sqlglot import exp

from askgate.caching import sized_cache
from askgate.evidence.programs.model import (
    LONGEST_PROGRAM,
    OPPOSITE,
    Ago,
    Operator,
    Program,
    Statement,
    Term,
    Unreadable,
)
from askgate.evidence.programs.tables import names, table

_COMPARISONS: dict[type, Operator] = {
    **{exp.EQ: "eq", exp.Is: "eq", exp.NEQ: "ne", exp.Like: "like", exp.ILike: "like"},
    **{exp.LT: "lt", exp.LTE: "le", exp.GT: "gt", exp.GTE: "ge"},
}
_ARITHMETIC: dict[type, Operator] = {exp.Add: "plus", exp.Sub: "minus", exp.Mul: "times"}
_CHANGES = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Create, exp.Drop, exp.Alter, exp.Command)
_WRAPPERS = (exp.Paren, exp.Cast, exp.Lower, exp.Upper, exp.Trim, exp.Round, exp.Date, exp.TsOrDsToDate)
_EXPLAIN = re.compile(r"(?i)^\s*explain\s+(?:\([\w\s,]*\)\s*|(?:query\s+plan|analy[sz]e|verbose)\s+)*")
_INSPECTION = re.compile(
    r"(?i)\s*(?:(?:show|describe|desc)\s[\w\s.`\"'%*]+|pragma\s+(\w+)\s*(?:\([\w\s.`\"']+\))?)[\s;]*"
)
_NOW = re.compile(r"(?i)current_(?:date|timestamp)|\b(?:now|getdate|curdate)\(|'now'")
_YEAR_OF = re.compile(r"(?i)year\(|extract\(year |strftime\('%Y',")
_SPAN = re.compile(r"(?i)(\d+)'?\s*(second|minute|hour|day|week|month|year)")
# Servers disagree on where a comment or a string with these ends, so one could hide a statement.
_DIALECT_BOUND = re.compile(r"/\*M?!|\\'|--\S|/\*(?:(?!\*/).){0,500}/\*", re.DOTALL)

_parsing = ContextVar("parsing", default=False)
logging.getLogger("sqlglot").addFilter(lambda _: not _parsing.get())  # its warnings quote the statement


@sized_cache
def parse_sql(text: str) -> Program:
    """The result is shared, and must not be changed."""
    program = Program()
    if len(text) > LONGEST_PROGRAM or (_DIALECT_BOUND.search(text) and ("/*" in text or ";" in text.rstrip("; \n"))):
        return Program(is_readable=False)
    if (match := _INSPECTION.fullmatch(text)) and (not match[1] or match[1].lower() in names("sql", "pragmas")):
        return program
    try:
        for tree in _trees(_EXPLAIN.sub("", text)):
            _add(tree, program)
    except (Unreadable, RecursionError, ArithmeticError):
        return Program(is_readable=False)
    return program


def _trees(text: str) -> list[exp.Expr]:
    token = _parsing.set(True)
    try:
        for dialect in table("sql")["dialects"].split():
            try:
                trees = [tree for tree in sqlglot.parse(text, read=dialect) if tree is not None]
            except Exception:  # on odd input its builders raise more than its own errors
                continue
            if trees and not any(isinstance(tree, exp.Command) for tree in trees):
                return trees
    finally:
        _parsing.reset(token)
    raise Unreadable


def _add(tree: exp.Expr, program: Program) -> None:
    if isinstance(tree, exp.Semicolon | exp.Transaction):
        return
    if isinstance(tree, exp.Commit):
        if not program.writes:
            raise Unreadable  # it would make earlier changes last
        return
    for node in tree.walk():
        is_unknown = isinstance(node, exp.Anonymous) and node.name.lower() not in names("sql", "functions")
        is_nested_change = node is not tree and isinstance(node, _CHANGES) and not isinstance(tree, exp.Alter)
        if is_unknown or is_nested_change or type(node).__name__ in names("sql", "unsafe_nodes"):
            raise Unreadable
    if not isinstance(tree, exp.Query):
        program.writes.append(_statement(tree))
        return
    program.identifiers += _looked_up(tree)
    if secrets := [
        each.name for each in tree.find_all(exp.Identifier) if re.search(table("sql")["secrets"], each.name)
    ]:
        program.writes.append(Statement("show", names=secrets))


def _looked_up(query: exp.Expr) -> Iterator[str]:
    for literal in query.find_all(exp.Literal):
        test = literal.parent
        if isinstance(test, exp.EQ | exp.In) and (column := test.this.find(exp.Column)):
            is_key = column.name.lower().rpartition("_")[2] in ("id", "uuid")
            if is_key or (literal.is_string and re.search(r"@|://|[A-Za-z]\W?\d{3}|\d{7}", literal.name)):
                yield literal.name


def _statement(tree: exp.Expr) -> Statement:
    target = tree.this if isinstance(tree.this, exp.Table) else tree.find(exp.Table)
    name = target.name if target else ""
    if isinstance(tree, exp.Delete | exp.Update):
        statement = Statement("delete" if isinstance(tree, exp.Delete) else "update", name)
        if any(tree.args.get(part) for part in ("with_", "using", "from_", "tables")) or tree.find(exp.Join):
            raise Unreadable
        statement.assignments = [_assignment(each) for each in tree.expressions]
        if where := tree.args.get("where"):
            _add_conditions(where.this, statement)
        return statement
    if isinstance(tree, exp.Insert):
        conflict = tree.args.get("conflict")
        if not isinstance(tree.expression, exp.Values) or tree.args.get("alternative") or tree.args.get("overwrite"):
            raise Unreadable
        if conflict and conflict.expressions:
            raise Unreadable
        columns = [each.name for each in tree.this.expressions]
        rows = (enumerate(row.expressions) for row in tree.expression.expressions)
        cells = [Term("".join(columns[at : at + 1]), "eq", (_value(cell),)) for row in rows for at, cell in row]
        return Statement("insert", name, cells)
    touched = [each.name for each in tree.find_all(exp.Identifier)]
    touched += ["cascade" for each in tree.walk() if each.args.get("cascade") or each.args.get("option") == "CASCADE"]
    if isinstance(tree, exp.Grant | exp.Revoke) and not tree.args.get("grant_option"):
        privileges = [each.name.lower().partition(" ")[0] for each in tree.args["privileges"]]
        return Statement(tree.key, names=[*touched, *privileges])
    if isinstance(tree, exp.TruncateTable):
        return Statement("delete", name, names=touched)
    if isinstance(tree, exp.Drop) or (isinstance(tree, exp.Alter) and tree.find(exp.Drop)):
        return Statement(
            "drop", names=[*touched, *(str(each.args["kind"]).lower() for each in tree.find_all(exp.Drop))]
        )
    if isinstance(tree, exp.Create) and not tree.args.get("replace") and tree.kind in ("TABLE", "VIEW", "INDEX"):
        # A new thing's own name and layout are the agent's work.
        index = [each.name for each in tree.find_all(exp.Column)] if tree.kind == "INDEX" else []
        return Statement("create", names=[name, *index])
    if isinstance(tree, exp.Alter):
        return Statement("alter", names=touched + [each.name for each in tree.find_all(exp.Literal) if each.is_string])
    raise Unreadable


def _assignment(node: exp.Expr) -> Term:
    if not isinstance(node, exp.EQ):
        raise Unreadable
    column, value = node.this.name, _bare(node.expression)
    if type(value) in _ARITHMETIC and isinstance(value.this, exp.Column) and value.this.name == column:
        return Term(column, _ARITHMETIC[type(value)], (_value(value.expression),))
    return Term(column, "eq", (_value(value),))


def _add_conditions(node: exp.Expr, statement: Statement) -> None:
    node = node.unnest()
    if isinstance(node, exp.And):
        for each in node.flatten():
            _add_conditions(each, statement)
    elif isinstance(node, exp.Or):
        either = [_condition(each) for each in node.flatten()]
        if len({(each.column, each.operator) for each in either}) == 1 and either[0].operator in ("eq", "like"):
            either = [either[0]._replace(values=tuple(value for each in either for value in each.values))]
        statement.has_or |= len(either) > 1
        statement.conditions += either
    elif isinstance(node, exp.EQ) and _YEAR_OF.match(node.this.sql()) and (dated := node.this.find(exp.Column)):
        year = _value(node.expression)
        statement.conditions += [Term(dated.name, "ge", (f"{year}-01-01",)), Term(dated.name, "le", (f"{year}-12-31",))]
    elif isinstance(node, exp.Between):
        column = _column(node.this)
        statement.conditions.append(Term(column, "ge", (_value(node.args["low"]),)))
        statement.conditions.append(Term(column, "le", (_value(node.args["high"]),)))
    elif isinstance(node, exp.In | exp.EQ) and (inner := node.find(exp.Select)):
        if not inner.args.get("where") or node.find(exp.SetOperation, exp.Join):
            raise Unreadable
        owner = inner.find(exp.Table)
        first = len(statement.conditions)
        _add_conditions(inner.args["where"].this, statement)
        for at, term in enumerate(statement.conditions[first:], first):
            statement.conditions[at] = term._replace(column=f"{owner.name if owner else ''}_{term.column}")
    else:
        statement.conditions.append(_condition(node))


def _condition(node: exp.Expr) -> Term:
    node = node.unnest()
    is_negated = isinstance(node, exp.Not) or bool(node.args.get("negate"))
    if isinstance(node, exp.Not):
        term = _condition(node.this)
    elif isinstance(node, exp.Column):
        term = Term(node.name, "eq", (True,))
    elif isinstance(node, exp.In) and node.expressions:
        term = Term(_column(node.this), "eq", tuple(map(_value, node.expressions)))
    elif type(node) in _COMPARISONS:
        term = Term(_column(node.this), _COMPARISONS[type(node)], (_value(node.expression),))
    else:
        raise Unreadable
    return term._replace(operator=OPPOSITE.get(term.operator, "ne")) if is_negated else term


def _bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, _WRAPPERS) and isinstance(node.this, exp.Expr):
        node = node.this
    return node


def _column(node: exp.Expr) -> str:
    if not isinstance(column := _bare(node), exp.Column):
        raise Unreadable
    return column.name


def _value(node: exp.Expr) -> object:
    written, bare = node.sql(), _bare(node)
    if _NOW.search(written) and not node.find(exp.Column):
        spans = _SPAN.findall(written)
        if len(spans) != len(re.findall(r"\d+", written)):
            raise Unreadable
        days = sum(int(count) * table("sql")["days"][unit.lower()] for count, unit in spans)
        return Ago(days if re.search(r"(?i)-|_sub\(", written) else -days)
    if isinstance(bare, exp.Neg) and bare.this.is_number:
        return -Decimal(bare.this.name)
    if isinstance(bare, exp.Literal):
        return bare.name if bare.is_string else Decimal(bare.name)
    if isinstance(bare, exp.Boolean | exp.Null):
        return bare.args.get("this")
    raise Unreadable
