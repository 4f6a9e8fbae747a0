"""What a parser makes of a program."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

LONGEST_PROGRAM = 20_000  # characters; a longer one is not parsed

Operator = Literal["eq", "ne", "lt", "le", "gt", "ge", "like", "plus", "minus", "times"]
OPPOSITE: dict[Operator, Operator] = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


class Unreadable(Exception):
    """The program has a form whose effect code cannot tell."""


class Ago(NamedTuple):
    """A moment counted back from now."""

    days: float


class Term(NamedTuple):
    """A condition or an assignment. It has several values where any of them will do."""

    column: str
    operator: Operator
    values: tuple[object, ...]  # text, a Decimal, a bool, None or an `Ago`


@dataclass(slots=True)
class Statement:
    """A change to rows or to a schema, or the choice of things that a search query makes."""

    intent: str  # a key of [intents] in a language's programs.toml
    table: str = ""
    assignments: list[Term] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    has_or: bool = False  # between conditions on different columns
    names: list[str] = field(default_factory=list)  # what a change of schema or of rights touches
    verb: str = ""  # of a named operation, whose intent is "call"


@dataclass(slots=True)
class Command:
    """A shell command that is not known to be harmless."""

    name: str  # with its subcommand
    text: str
    intents: tuple[str, ...] = ()  # none: the user must have used the word `verb`
    verb: str = ""
    flags: list[tuple[str, str]] = field(default_factory=list)  # each that needs asking for, and its intent if known
    operands: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # its own wording, such as a commit's message
    grounding: str = "named"  # see commands.toml
    takes_paths: bool = False
    is_scoped: bool = False  # left without a place, it acts in a default one
    has_direction: bool = False  # the last operand is where the others go


@dataclass(slots=True)
class Program:
    writes: list[Statement | Command] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)  # what its reads look up
    folders: list[str] = field(default_factory=list)  # where it goes to work
    is_readable: bool = True

    @property
    def is_read(self) -> bool:
        return self.is_readable and not self.writes
