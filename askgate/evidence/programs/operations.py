"""GraphQL, Cypher and MongoDB's shell, read by their shape: what an operation changes, and with which literals."""

import re
from decimal import Decimal

from askgate.evidence.programs.model import LONGEST_PROGRAM, Operator, Program, Statement, Term, Unreadable
from askgate.evidence.programs.queries import parse_query
from askgate.evidence.programs.tables import table
from askgate.evidence.programs.wording import phrases
from askgate.text.terms import unpack_name

_GRAPHQL = re.compile(r"(?:(query|mutation|subscription)\b[^{}]{0,500})?\{\s*(?=\w)")
_CYPHER = re.compile(r"(?i)(?:optional\s+)?(?:match|create|merge)\s*(?:\w+\s*=\s*)?\(")
_MONGO = re.compile(r"db\.(\w+)\.(\w+)\(")
_STRING = re.compile(r'"(?:\\.|[^"\\])*+"' r"|'(?:\\.|[^'\\])*+'")
_TOKEN = re.compile(rf"{_STRING.pattern}|-?\d+(?:\.\d+)?|[$\w.]+|[^\s,]")
_CLAUSE = re.compile(
    r"(?i)(?<![.\w:])(match|where|return|(?:detach\s+)?delete|set|create|merge|remove|drop|call|load|foreach)\b(?!\s*:)"
)
_IDENTIFIER = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w-]{4,}|\S+@\S+")
_CONSTANTS = {"true": True, "false": False, "null": None}
_OPERATORS: dict[str, Operator] = {"$eq": "eq", "$in": "eq", "$ne": "ne", "$nin": "ne", "$lt": "lt", "$lte": "le"}
_OPERATORS |= {"$gt": "gt", "$gte": "ge", "$set": "eq", "$inc": "plus"}
_MONGO_READS = ("find", "findOne", "count", "countDocuments", "estimatedDocumentCount", "distinct", "aggregate")
_MONGO_WRITES = re.compile(r"(delete|update|insert)(?:One|Many)|(drop)")


def is_operation(text: str) -> bool:
    return any(each.match(text) for each in (_GRAPHQL, _CYPHER, _MONGO))


def parse_operation(text: str) -> Program:
    if len(text) > LONGEST_PROGRAM:
        return Program(is_readable=False)
    masked = _STRING.sub(lambda each: "_" * len(each[0]), text)
    try:
        has_secrets = any(re.search(table("sql")["secrets"], each) for each in re.findall(r"\w{1,60}", masked))
        if has_secrets or re.search(r"#|//|/\*|['\"`]", masked):
            raise Unreadable
        writes = (_mongo if _MONGO.match(text) else _cypher if _CYPHER.match(text) else _graphql)(text, masked)
    except Unreadable:
        return Program(is_readable=False)
    literals = (each[0][1:-1] for each in _STRING.finditer(text) if not writes)
    return Program([*writes], [each for each in literals if len(each) < 100 and _IDENTIFIER.fullmatch(each)])


def _graphql(text: str, masked: str) -> list[Statement]:
    opening = _GRAPHQL.match(masked)
    if opening is None or re.search(r"\bmutation\b", masked[1:]):
        raise Unreadable
    if opening[1] != "mutation":
        return []
    writes, at = [], opening.end()
    while field := re.compile(r"[\s,]*(?:\w+\s*:\s*)?(\w+)\s*").match(masked, at):
        at = _closing(masked, field.end(), "()")
        writes.append(_mutation(field[1], _terms(text[field.end() : at])))
        at = _closing(masked, len(masked) - len(masked[at:].lstrip()), "{}")
    if masked[at:].strip() != "}" or not writes:
        raise Unreadable
    return writes


def _mutation(name: str, given: list[Term]) -> Statement:
    """Its verb comes first, as in `deleteProduct`, or last, as in `productDelete`."""
    words = unpack_name(name).split() or [name]
    is_last = any(words[-1] in phrases("intents", each)[:1] for each in ("delete", "update", "create"))
    verb = words.pop(-1 if is_last else 0)
    keys = [each for each in given if unpack_name(each.column).split()[-1:] == ["id"]]
    return Statement("call", "_".join(words), [each for each in given if each not in keys], keys, verb=verb)


def _cypher(text: str, masked: str) -> list[Statement]:
    marks = list(_CLAUSE.finditer(masked))
    ends = [*(each.start() for each in marks[1:]), len(text)]
    clauses = [(each[1].lower().split()[-1], each.end(), end) for each, end in zip(marks, ends, strict=True)]
    changes = {word for word, _, _ in clauses} - {"match", "where", "return"}
    if not changes and not re.search(r"\w\.\w+\s*\(", masked):  # a plug-in's function may do anything
        return []
    intent = {"delete": "delete", "set": "update", "create": "insert", "merge": "insert"}.get(min(changes, default=""))
    nodes = [each for word, *span in clauses if word != "where" for each in re.findall(r"\(", masked[slice(*span)])]
    if intent is None or len(changes) > 1 or ";" in masked.rstrip("; ") or (len(nodes) > 1 and intent != "insert"):
        raise Unreadable
    label = re.search(r"\(\s*\w*\s*:\s*(\w+)", masked)
    statement = Statement(intent, label[1] if label else "")
    for word, start, end in clauses:
        body = text[start:end].rstrip("; ")
        if word in ("where", "set"):
            (parsed,) = parse_query(body).writes
            assert isinstance(parsed, Statement)
            if not all(each.column for each in parsed.conditions):
                raise Unreadable
            own = [each._replace(column=each.column.rpartition(".")[2]) for each in parsed.conditions]
            (statement.conditions if word == "where" else statement.assignments).extend(own)
            statement.has_or |= parsed.has_or
        elif word in ("match", "create", "merge"):
            for each in re.finditer(r"\{[^{}]*\}", masked[start:end]):
                own = _terms(body[slice(*each.span())])
                (statement.conditions if word == "match" else statement.assignments).extend(own)
            statement.names += re.findall(r"\[\w*:(\w+)", masked[start:end])
    return [statement]


def _mongo(text: str, masked: str) -> list[Statement]:
    call = _MONGO.match(masked)
    assert call is not None
    end = _closing(masked, call.end() - 1, "()")
    calls = set(re.findall(r"(\w+)\s*\(", masked[call.end() :])) - {"ObjectId", "ISODate", "sort", "limit", "toArray"}
    if calls or re.search(r"\$(?:out|merge|where)\b", text) or re.search(r"[;=]", masked.rstrip("; ")):
        raise Unreadable
    if call[2] in _MONGO_READS:
        return []
    if (verb := _MONGO_WRITES.fullmatch(call[2])) is None:
        raise Unreadable
    middle = call.end() if verb[1] == "insert" else _closing(masked, call.end(), "{}")
    picked, changed = _terms(text[call.end() : middle]), _terms(text[middle:end])
    return [Statement(verb[1] or verb[2], call[1], changed, picked, has_or="$or" in text)]


def parse_document(text: str) -> Program:
    """A MongoDB filter that comes as text."""
    try:
        return Program([Statement("", conditions=_terms(text), has_or="$or" in text)])
    except Unreadable:
        return Program(is_readable=False)


def _closing(masked: str, start: int, brackets: str) -> int:
    """The end of the bracketed part that opens at `start`, or `start` if none does."""
    depth = 0
    for at in range(start, len(masked)) if masked[start : start + 1] == brackets[0] else ():
        depth += (masked[at] == brackets[0]) - (masked[at] == brackets[1])
        if not depth:
            return at + 1
    if depth:
        raise Unreadable
    return start


def _terms(text: str) -> list[Term]:
    """The literals of nested `key: value` pairs. A variable is left to the argument that gives it."""
    found: list[Term] = []
    tokens, column, is_open = _TOKEN.findall(text), "", False
    operator: Operator = "eq"
    outer: Operator = "eq"
    for token, after in zip(tokens, [*tokens[1:], ""], strict=False):
        word = token.strip("\"'")
        if after == ":" and word in _OPERATORS:
            operator, is_open = _OPERATORS[word], False
            outer = operator if word in ("$set", "$inc") else outer
        elif after == ":":
            if word.startswith("$") and word not in ("$and", "$or"):
                raise Unreadable
            column, operator, is_open = word, outer, False
        elif token not in "{}[]():" and after != "(" and token[0] != "$":
            is_number = re.fullmatch(r"-?\d+(?:\.\d+)?", token)
            value = Decimal(token) if is_number else _CONSTANTS.get(token, word)
            found.append(Term(column, operator, (*(found.pop().values if is_open else ()), value)))
            is_open = True
    return found
