"""The gate's weights and thresholds, and the file that holds them."""

import json
from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import Field, StrictBool, field_validator, model_validator

from askgate.errors import InputError
from askgate.gate.validation import HostInput, Share
from askgate.inputs.hints import Kind

_Positive = Annotated[float, Field(gt=0, strict=True, allow_inf_nan=False)]
_Logit = Annotated[float, Field(strict=True, allow_inf_nan=False)]
_WEIGHTS: dict[Kind, float] = {"intent": 0.5, "epistemic": 0.3, "aleatoric": 0.2}
_VERSION: Final = 2
NEW_IN_VERSION_2 = ("accept_irreversible", "accept_reversible", "scorer", "verdict_lifetime", "hold_unreviewed")


class Settings(HostInput):
    """How readily the gate asks. No setting relaxes the slots that are always asked."""

    version: Literal[1, 2] = _VERSION
    weights: dict[Kind, _Positive] = Field(default_factory=_WEIGHTS.copy)
    low: Share = 0.2
    high: Share = 0.5
    reader_threshold: Share = 0.5  # for the local reader: higher holds more back
    amplifier: float = Field(default=1.5, ge=1, strict=True, allow_inf_nan=False)
    review_irreversible: StrictBool = False
    accept_irreversible: float = Field(default=0.5, ge=0.25, le=1, strict=True, allow_inf_nan=False)
    accept_reversible: Share = 0.5
    scorer: dict[str, _Logit] = Field(default={})  # weights by feature, in place of the shipped ones
    verdict_lifetime: _Positive | None = None  # the seconds for which a cleared verdict may run
    hold_unreviewed: StrictBool = False  # whether a reader's failure holds an irreversible call

    @field_validator("version")
    @classmethod
    def _upgrade(cls, _: int) -> int:
        return _VERSION  # the keys that version 1 lacks have their defaults, and are saved

    @field_validator("weights")
    @classmethod
    def _fill_weights(cls, weights: dict[Kind, float]) -> dict[Kind, float]:
        return _WEIGHTS | weights

    @model_validator(mode="after")
    def _check_thresholds(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"'low' is {self.low} and 'high' is {self.high}. Keep 0 <= low < high <= 1.")
        return self

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a JSON settings file. It may hold other keys, such as notes on how it was tuned."""
        try:
            return cls(**_known_keys(json.loads(Path(path).read_bytes())))
        except OSError as error:
            raise InputError(f"{path}: cannot read the settings file ({error.strerror}). Check the path.") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f'{path}: not valid JSON ({error}). Write an object such as {{"low": 0.2}}.') from None

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file that `load` reads back."""
        try:
            Path(path).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            raise InputError(f"{path}: cannot write the settings file ({error.strerror}). Check the path.") from None


def _known_keys(stored: object) -> dict[str, Any]:
    if not isinstance(stored, dict):
        raise InputError('a settings file holds one JSON object, such as {"low": 0.2, "high": 0.5}.')
    if stored.get("version", 1) not in (1, _VERSION):
        raise InputError(
            f"'version' is {stored['version']!r}, but this askgate reads version 1 or 2, as a number. "
            "For a later one, upgrade askgate."
        )
    unknown_then = NEW_IN_VERSION_2 if stored.get("version") == 1 else ()
    absent = [name for name in Settings.model_fields if name not in stored and name not in unknown_then]
    if stored.get("version") != _VERSION and not isinstance(stored.get("scorer"), dict):
        # In an older file, "scorer" and "scores" are the host's notes.
        stored = {key: value for key, value in stored.items() if key != "scorer"}
        absent = [name for name in absent if name != "scorer"]
    # Other keys are allowed, so a misspelt one would otherwise leave the default in force unnoticed.
    for key in stored:
        if key not in Settings.model_fields and (meant := get_close_matches(key.lower(), absent, cutoff=0.75)):
            raise InputError(f"{key!r} is not a setting. Did you mean {meant[0]!r}?")
    return {key: value for key, value in stored.items() if key in Settings.model_fields}


def read_settings(settings: object) -> Settings:
    if settings is None:
        return Settings()
    if isinstance(settings, Settings):
        return settings
    if isinstance(settings, Mapping):
        return Settings(**settings)
    if isinstance(settings, str | PathLike):
        return Settings.load(settings)
    raise InputError(f"settings is of type {type(settings).__name__}. Pass Settings(...) or a settings file's path.")
