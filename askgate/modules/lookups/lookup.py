"""One registered function, and how it is called under a time limit."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, ForwardRef, Self
from uuid import UUID

from pydantic import ConfigDict, PydanticUserError, TypeAdapter

from askgate.errors import InputError
from askgate.inputs.functions import signature_of
from askgate.inputs.tools import read_tool
from askgate.modules.jobs import in_background

_LENIENT = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)


class Lookup:
    """A read-only function, sync or async, that supplies facts.

    Args:
        function: takes its inputs by name, and returns a mapping or an object with the facts, or None if it finds
            nothing. If it provides one fact, it may return the bare value.
        provides: the names of the facts or arguments that it supplies. Anything else that it returns is ignored.
        timeout: the seconds that it may take, its retry included.
    """

    def __init__(self, function: Callable[..., Any], provides: Iterable[str], *, timeout: float = 5.0) -> None:
        if not callable(function):
            raise InputError(f"Lookup was given a {type(function).__name__}. Pass a function.")
        self.function = function
        self.tool = read_tool(function)
        self.name = self.tool.name
        self.provides = tuple(provides) if isinstance(provides, Iterable) and not isinstance(provides, str) else ()
        if not self.provides or not all(isinstance(name, str) for name in self.provides):
            raise InputError(f'Lookup {self.name}: provides must be a list of names, such as ["due_on"].')
        if type(timeout) not in (int, float) or not 0 < timeout <= 86_400:
            raise InputError(f"Lookup {self.name}: timeout is {timeout!r}. Give a number of seconds above 0.")
        self.timeout = timeout
        self._types = _parameter_types(function)

    def __repr__(self) -> str:
        return f"Lookup({self.name}, provides={list(self.provides)})"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # optimisers copy programs, and a function may hold a connection

    def typed(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """The inputs as the function declares them. Raises ValueError if one cannot be."""
        types = self._types
        return {name: types[name].validate_python(value) if name in types else value for name, value in inputs.items()}

    def facts_in(self, result: object) -> dict[str, Any]:
        if isinstance(result, Mapping):
            found = {name: result.get(name) for name in self.provides}
        elif len(self.provides) == 1 and _is_bare(result):
            found = {self.provides[0]: result}
        else:
            found = {name: getattr(result, name, None) for name in self.provides if not _is_bare(result)}
        return {name: value for name, value in found.items() if value is not None}

    def call(self, inputs: Mapping[str, Any], seconds: float) -> Any:
        import asyncio  # late, here and below: a gate without lookups never needs it

        def work() -> Any:
            result = self.function(**inputs)
            return asyncio.run(asyncio.wait_for(result, seconds)) if inspect.isawaitable(result) else result

        return in_background(work).result(seconds)

    async def acall(self, inputs: Mapping[str, Any], seconds: float) -> Any:
        import asyncio

        async with asyncio.timeout(seconds):
            result = await asyncio.wrap_future(in_background(lambda: self.function(**inputs)))
            return await result if inspect.isawaitable(result) else result


def _is_bare(result: object) -> bool:
    return isinstance(result, str | int | float | list | Enum | date | Decimal | UUID)


def _parameter_types(function: Callable[..., Any]) -> dict[str, TypeAdapter[Any]]:
    try:
        parameters = inspect.signature(function, eval_str=True).parameters
    except NameError:  # a type that only the type checker knows
        parameters = signature_of(function).parameters
    types = {}
    for name, parameter in parameters.items():
        annotation = parameter.annotation
        if annotation is parameter.empty or isinstance(annotation, str | ForwardRef):
            continue
        try:
            types[name] = TypeAdapter(annotation, config=_LENIENT)
        except PydanticUserError:  # a model or dataclass has a configuration of its own
            types[name] = TypeAdapter(annotation)
    return types


def read_lookups(lookups: object) -> list[Lookup]:
    if isinstance(lookups, Iterable):
        given = list(lookups)
        if all(isinstance(lookup, Lookup) for lookup in given):
            return given
    raise InputError('lookups must be a list such as [Lookup(get_invoice, provides=["due_on"])].')
