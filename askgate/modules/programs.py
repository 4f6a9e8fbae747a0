"""A compiled program: the instructions and demos of a language-model reader's signatures, as JSON."""

import json
from collections.abc import Mapping
from hashlib import sha256
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, Literal, Protocol, Union, get_args, get_origin, runtime_checkable

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from askgate.errors import InputError

if TYPE_CHECKING:
    from askgate.modules.reader import Reader

VERSION = 1
SignatureName = Literal["extract", "annotate", "judge"]
_WAY_OUT = "Make the program again with `askgate compile`."


class CompiledPrompt(BaseModel, frozen=True, extra="forbid"):
    """What was compiled for one signature."""

    fingerprint: str
    instructions: str = Field(min_length=1)
    demos: list[dict[str, Any]]


class Program(BaseModel, frozen=True, extra="forbid"):
    """A signature that is left out keeps the prompt that askgate ships."""

    version: int = Field(ge=1, strict=True)
    signatures: dict[SignatureName, CompiledPrompt]


@runtime_checkable
class Compiled(Protocol):
    @property
    def program(self) -> Program: ...


ProgramSource = Compiled | Program | Mapping[str, Any] | str | PathLike[str]


def fingerprint(signature: Any) -> str:
    """Of the fields' names and types alone, so that a release may reword a prompt and still open saved programs."""
    sides = (signature.input_fields, signature.output_fields)
    fields = [sorted((name, _type_name(field.annotation)) for name, field in side.items()) for side in sides]
    return sha256(json.dumps(fields).encode()).hexdigest()[:16]


def program_of(predictors: Mapping[str, Any]) -> Program:
    """Their instructions and demos, and nothing else of them."""
    from askgate.modules.readers.adapter import plain_data

    prompts = {
        name: {
            "fingerprint": fingerprint(each.signature),
            "instructions": each.signature.instructions,
            "demos": [{field: plain_data(demo[field]) for field in each.signature.fields} for demo in each.demos],
        }
        for name, each in predictors.items()
    }
    # Through JSON, so that the program is the same before it is saved as after.
    text = json.dumps({"version": VERSION, "signatures": prompts}, ensure_ascii=False, default=str)
    return Program.model_validate_json(text.encode(errors="replace"))


def load_program(reader: "Reader | None", source: ProgramSource) -> None:
    """Gives the reader's predictors the program's instructions and demos."""
    import dspy

    if reader is None or not isinstance(reader.annotate, dspy.Predict):
        raise InputError(
            'A program holds prompts, so it needs a language model as the reader, such as "openai/gpt-4o-mini". '
            'Leave it out with "none" or "local".'
        )
    place = str(source) if isinstance(source, str | PathLike) else "program"
    for name, prompt in _read(source, place).signatures.items():
        predictor = getattr(reader, name)
        if prompt.fingerprint != fingerprint(predictor.signature):
            raise InputError(
                f'{place}: made for other signatures: the fingerprint of "{name}" does not match. {_WAY_OUT}'
            )
        for number, demo in enumerate(prompt.demos, 1):
            if problem := _misfit(demo, predictor.signature):
                raise InputError(f'{place}: demo {number} of "{name}" {problem}. {_WAY_OUT}')
        predictor.signature = predictor.signature.with_instructions(prompt.instructions)
        predictor.demos = prompt.model_copy(deep=True).demos


def _read(source: object, place: str) -> Program:
    if isinstance(source, Compiled):
        source = source.program
    if isinstance(source, Program):
        return source
    if isinstance(source, str | PathLike):
        source = _read_json(Path(source))
    elif not isinstance(source, Mapping):
        raise InputError(f"program is of type {type(source).__name__}. Pass a compilation, or its file's path.")
    if not isinstance(source, Mapping):
        raise InputError(f"{place}: a program is a JSON object. {_WAY_OUT}")
    if isinstance(version := source.get("version"), int) and version > VERSION:
        raise InputError(f"{place}: the program has version {version}, newer than this askgate reads. Upgrade askgate.")
    try:
        return Program.model_validate(dict(source))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(
            f'{place}: not a program for these signatures ("{where}": {first["msg"]}). {_WAY_OUT}'
        ) from None


def _read_json(path: Path) -> object:
    try:
        return from_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the file that `askgate compile` wrote.") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON in UTF-8 ({error}). {_WAY_OUT}") from None


def _misfit(demo: Mapping[str, Any], signature: Any) -> str | None:
    if demo.keys() != signature.fields.keys():
        return f"must have exactly the fields {', '.join(signature.fields)}"
    for name, field in signature.fields.items():
        try:
            TypeAdapter(field.annotation).validate_python(demo[name])
        except ValidationError:
            return f'has "{name}" in the wrong form'
    return None


def _type_name(annotation: Any) -> str:
    """Not repr, which changes with Python and with a class's module. A record may gain optional fields."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return "|".join(sorted(map(json.dumps, parts)))
    if origin in (Union, UnionType):
        return "|".join(sorted(map(_type_name, parts)))
    if origin is not None:
        return f"{origin.__name__}[{','.join(map(_type_name, parts))}]"
    return "record" if issubclass(annotation, BaseModel) else str(annotation.__name__)
