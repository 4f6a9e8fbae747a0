"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

PACK_HELP = "A pack of rules: YAML, JSON Lines, or a Markdown file or folder."

TasksArgument = Annotated[list[str], typer.Argument(metavar="TASKS...", help="Task files; - reads standard input.")]
PolicyOption = Annotated[Path | None, typer.Option("--policy", metavar="PACK", help=PACK_HELP)]
ReaderOption = Annotated[
    str, typer.Option("--reader", metavar="NAME", help='"none", "local", "local:FOLDER" or a LiteLLM model name.')
]
SettingsOption = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A JSON file of weights and thresholds.")
]
ProgramOption = Annotated[
    Path | None, typer.Option("--program", metavar="FILE", help="Compiled prompts for a language-model reader.")
]
HintsOption = Annotated[
    Path | None, typer.Option("--hints", metavar="FILE", help="A YAML file of hints and modes for tools, by name.")
]
ToolsOption = Annotated[
    str | None, typer.Option("--tools", metavar="FILE", help="Schemas for the tools that a log does not define.")
]
STORE_HELP = "Where threads are kept: an SQLite file's path, or an SQLite or PostgreSQL URL."
StoreOption = Annotated[str | None, typer.Option("--store", metavar="URL", help=STORE_HELP)]
ThreadOption = Annotated[str | None, typer.Option("--thread", metavar="NAME", help="The thread's name.")]
UserOption = Annotated[str | None, typer.Option("--user", metavar="NAME", help="The user's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
