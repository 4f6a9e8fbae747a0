"""`askgate serve`: the gate over HTTP."""

from typing import Annotated

import typer

from askgate.cli.options import HintsOption, PolicyOption, ProgramOption, ReaderOption, SettingsOption, StoreOption
from askgate.cli.terminal import errors_as_messages
from askgate.errors import InputError


@errors_as_messages()
def run(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="How many processes; several need --store.")] = 1,
    max_body: Annotated[int, typer.Option(metavar="MB", min=1, help="The largest request body.")] = 64,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    store: StoreOption = None,
    hints: HintsOption = None,
) -> None:
    """Serve the gate over HTTP.

    Requests carry "Authorization: Bearer" and the value of ASKGATE_TOKEN. If that is not set, a token is made and
    printed.
    """
    try:
        from askgate.server.workers import serve
    except ModuleNotFoundError as error:
        raise InputError(f'The server needs {error.name}. Install it with: pip install "askgate[serve]"') from None
    if not host.strip():  # as from an unset variable, which would listen on every address
        raise InputError("--host is empty. Give an address, or leave it out for loopback.")
    options = {
        "reader": reader,
        "settings": settings,
        "program": program,
        "policy": policy,
        "store": store,
        "hints": hints,
    }
    serve(options, host=host, port=port, workers=workers, max_body=max_body * 10**6, show_token=_show_token)


def _show_token(token: str) -> None:
    typer.echo(f"ASKGATE_TOKEN={token}")
