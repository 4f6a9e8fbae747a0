"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

ReaderOption = Annotated[
    str, typer.Option("--reader", metavar="NAME", help='"none", "local", "local:FOLDER" or a LiteLLM model name.')
]
SettingsOption = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A JSON file of weights and thresholds.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
