"""A search query, in the style of Gmail, GitHub, Lucene, JQL, OData or a label selector, as its conditions."""

import re
from decimal import Decimal

from askgate.evidence.programs.model import LONGEST_PROGRAM, OPPOSITE, Ago, Operator, Program, Statement, Term
from askgate.text.terms import unpack_name

_TERM = re.compile(
    r"""(?P<minus>-|\bnot\s+)?(?:(?P<key>[a-z_][\w.]{0,40})
        (?P<sign>:(?:[<>]=?)?|\s*(?:[<>!=]=|!~|<>|[=<>~])\s*|\s+(?:not\s*in|in)\s*(?=[(\[])|\s+(?:eq|ne|[lg][te])\s+
        |\s+is\s+(?:not\s+)?(?=empty|null)))?
        (?P<value>"[^"]*"|'[^']*'|(?(key)(?:\([^()]*\)|\[[^\[\]]*\])|(?!))|[^\s(),]+(?:\(\))?)""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGNS: dict[str, Operator] = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_SIGNS |= dict.fromkeys(("!=", "<>", "!~", "not in", "notin", "is not", "ne"), "ne")
_SIGNS |= {each: each for each in _SIGNS.values()}
_FUNCTION = re.compile(r"(?i)\b(?:startswith|endswith|contains)\((\w{1,40}), ?('[^']*')\)")
_RANGE = re.compile(r"\b(\w{1,40}):\[(\S{1,40}) TO (\S{1,40})\]")
_BOUNDS: dict[str, Operator] = {"before": "lt", "older_than": "lt", "after": "ge", "newer_than": "gt"}
_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
_DEFAULT_SCOPES = ("in:inbox", "is:issue", "*", "*:*")  # they only narrow to what people mean anyway


def parse_query(text: str) -> Program:
    if len(text) > LONGEST_PROGRAM:
        return Program(is_readable=False)
    text = _RANGE.sub(_as_bounds, _FUNCTION.sub(r"\1~\2", text)).replace("&&", " and ").replace("||", " or ")
    statement = Statement("")
    conditions, follows_or = statement.conditions, False
    for match in _TERM.finditer(re.split(r"(?i)\border by\b", text)[0]):
        word = match[0].lower()
        if word in ("and", "or", *_DEFAULT_SCOPES):
            statement.has_or |= follows_or
            follows_or = word == "or"
            continue
        term = _term(match)
        if follows_or and conditions and conditions[-1][:2] == term[:2] and term.operator == "eq":
            conditions[-1] = term._replace(values=conditions[-1].values + term.values)
        else:
            statement.has_or |= follows_or
            conditions.append(term)
        follows_or = False
    return Program([statement])


def _as_bounds(span: re.Match[str]) -> str:
    return " ".join(f"{span[1]}{sign}{end}" for sign, end in ((">=", span[2]), ("<=", span[3])) if end != "*")


def _term(match: re.Match[str]) -> Term:
    key, written = unpack_name(match["key"] or "").replace(" ", "_"), match["value"]
    sign = " ".join((match["sign"] or "").lower().split())
    operator = _BOUNDS.get(key) or _SIGNS.get(sign.lstrip(":"), "eq")
    listed = re.split(r",|\sOR\s", written[1:-1]) if written.startswith(("(", "[")) else [written]
    values = tuple(_value(each.strip(" \"'"), operator) for each in listed)
    return Term(key, OPPOSITE[operator] if match["minus"] else operator, values)


def _value(written: str, operator: Operator) -> object:
    if operator not in ("eq", "ne") and (span := re.fullmatch(r"(?:now)?-?(\d{1,6})([hdwmy])", written)):
        return Ago(int(span[1]) * _DAYS[span[2]])
    if day := re.fullmatch(r"(\d{4})/(\d\d?)/(\d\d?)", written):
        return f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}"
    if size := re.fullmatch(r"(\d{1,15})(?:[KMG]B?)?", written):
        return Decimal(size[1])
    return {"empty": None, "null": None, "true": True, "false": False}.get(written.lower(), written)
