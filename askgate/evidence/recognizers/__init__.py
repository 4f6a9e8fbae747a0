"""One recognizer for each type of value. The first that can read an argument's value gives it its type."""

from typing import Any

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.recognizers.added import ADDED, added_for
from askgate.evidence.recognizers.codes import CODE_SORTS, Codes
from askgate.evidence.recognizers.composed import Composed, is_composed
from askgate.evidence.recognizers.flags import Flags, has_truth_options
from askgate.evidence.recognizers.labels import Labels
from askgate.evidence.recognizers.moments import DATES, TIMES
from askgate.evidence.recognizers.names import Names
from askgate.evidence.recognizers.numbers import NUMERAL, Numbers
from askgate.evidence.recognizers.paths import Paths
from askgate.evidence.recognizers.programs import read_program
from askgate.evidence.recognizers.schedules import Schedules
from askgate.evidence.specs import ToolSpec
from askgate.inputs.fields import Field

_FORMATS: dict[str | None, str] = {"date": "date", "date-time": "date", "time": "time", "email": "code", "uri": "code"}


class Blanks(Recognizer):
    """An empty text, list or object."""

    type = family = "blank"

    def read(self, argument: Argument) -> Any:
        return "" if argument.raw in ([], {}) or not argument.text else None


class Structures(Recognizer):
    """A list or an object that is absent, or that breaks its schema."""

    type = family = "structure"

    def read(self, argument: Argument) -> Any:
        return argument.text if isinstance(argument.raw, list | dict) else None


def read_argument(field: Field, tool: ToolSpec, raw: Any) -> Argument:
    argument = Argument(field, tool, raw)
    if ADDED and not field.hints.composed and (added := added_for(argument)):
        return argument.typed(*added)
    if raw is None:
        return argument.typed(_BY_TYPE[_expected_type(argument)], None)
    if read_program(argument):  # before the hint, which frees no command from being judged
        return argument
    if field.hints.composed and isinstance(raw, str) and argument.text:
        return argument.typed(_BY_TYPE["prose"], argument.text)
    # A password of "4" or "yes" is still exact text.
    is_exact_text = field.is_secret and isinstance(raw, str) and argument.text and not field.options
    for recognizer in (_BY_TYPE["code"], _BY_TYPE["name"]) if is_exact_text else _RECOGNIZERS:
        if (value := recognizer.read(argument)) is not None:
            break
    return argument.typed(recognizer, value)


def _expected_type(argument: Argument) -> str:
    """The type of an absent argument, by its schema alone."""
    field, spec = argument.field, argument.spec
    if field.type == "boolean" or has_truth_options(field):
        return "flag"
    if field.type in ("integer", "number"):
        return "number"
    if field.options:
        return "number" if all(NUMERAL.fullmatch(str(option)) for option in field.options) else "label"
    if field.type in ("array", "object"):
        return "structure"
    if field.format in _FORMATS:
        return _FORMATS[field.format]
    if "timezone" in spec.named:
        return "name"
    for said_to_be in (spec.named, spec.sorts):
        if said_to_be & CODE_SORTS:
            return "code"
        if said_to_be & {"count", "money", "duration"} or (spec.unit and "date" not in field.name):
            return "number"
        if said_to_be & {"date", "time"}:
            return "date" if "date" in said_to_be else "time"
        if is_composed(argument):
            return "prose"
    return "name"


_RECOGNIZERS = [
    *(Flags(), Numbers(), Blanks(), Structures(), Schedules(), DATES, TIMES),
    *(Labels(), Composed(read_argument), Paths(), Codes(), Names()),
]
_BY_TYPE = {recognizer.type: recognizer for recognizer in _RECOGNIZERS}
