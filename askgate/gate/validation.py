"""The base of the models that a host fills in, which report mistakes as askgate's own error."""

import reprlib
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from askgate.errors import InputError

Share = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]


def empty_list() -> list[Any]:
    """A default factory. Given `list` itself, pydantic parses its signature, which slows the import."""
    return []


class HostInput(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    if not TYPE_CHECKING:  # type checkers keep each model's own signature

        def __init__(self, /, **fields):
            try:
                self.__pydantic_validator__.validate_python(fields, self_instance=self)
            except ValidationError as error:
                raise _explain(type(self), error, fields) from None

        @classmethod
        def model_validate(cls, obj, **options):
            try:
                return super().model_validate(obj, **options)
            except ValidationError as error:
                raise _explain(cls, error, obj) from None

        @classmethod
        def model_validate_json(cls, json_data, **options):
            try:
                return super().model_validate_json(json_data, **options)
            except ValidationError as error:
                raise _explain(cls, error, None) from None


def _explain(model: type[BaseModel], error: ValidationError, given: Any) -> InputError:
    problems = []
    for problem in error.errors():
        name = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        cause = problem.get("ctx", {}).get("error")
        if isinstance(cause, InputError):  # pydantic went through __init__, which has explained it already
            return cause
        if problem["type"] == "value_error":
            problems.append(str(cause))
        elif problem["type"] == "extra_forbidden":
            problems.append(f"{name!r} is not a field. Use one of: {', '.join(model.model_fields)}.")
        elif problem["type"] == "missing":
            problems.append(f"{name!r} is missing. Add it.")
        else:
            problems.append(f"{name or 'the input'!r} is {reprlib.repr(problem['input'])}. {problem['msg']}.")
    path = given.get("path") if isinstance(given, dict) else None
    where = f"{model.__name__} {reprlib.repr(path)}" if path else model.__name__
    return InputError(f"{where}: {' '.join(problems)}")
