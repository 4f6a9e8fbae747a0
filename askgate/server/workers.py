"""Runs the application in one process or several."""

import json
import os
import secrets
from collections.abc import Callable, Mapping
from typing import Any

import uvicorn
from fastapi import FastAPI

from askgate.api import Gate
from askgate.errors import InputError
from askgate.memory.store.database import backend_for
from askgate.memory.store.sqlite import InProcess
from askgate.server.app import create_app

# Workers are new processes, which learn the token and the options from their environment.
_TOKEN = "ASKGATE_TOKEN"
_OPTIONS = "ASKGATE_WORKER_OPTIONS"


def serve(
    options: Mapping[str, Any], *, host: str, port: int, workers: int, max_body: int, show_token: Callable[[str], None]
) -> None:
    """Serves `Gate(**options)` until it is interrupted. `show_token` gets the token if one had to be made."""
    if workers > 1 and isinstance(backend_for(options.get("store")), InProcess):
        raise InputError("--workers needs a store that they share. Add --store, with a PostgreSQL URL or a file.")
    token = os.environ.get(_TOKEN, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{_TOKEN} cannot be sent in a header. Use only printable ASCII.")
    gate = Gate(**options)  # a bad option is told once, and the store is upgraded before any worker opens it
    if not token:
        show_token(token := secrets.token_hex(32))
    app: FastAPI | str
    if workers == 1:
        app = create_app(gate, token, max_body)
    else:
        gate.close()
        del gate  # with any models that it holds
        os.environ.update({_TOKEN: token, _OPTIONS: json.dumps([options, max_body], default=os.fspath)})
        app = f"{__name__}:{worker_app.__name__}"
    uvicorn.run(
        app,
        factory=workers > 1,
        host=host,
        port=port,
        workers=workers,
        ws="none",
        access_log=False,
        timeout_keep_alive=75,  # longer than proxies keep an idle connection, so that none is closed under a claim
        timeout_worker_healthcheck=60,  # a worker that is loading models is slow to answer
    )


def worker_app() -> FastAPI:
    options, max_body = json.loads(os.environ[_OPTIONS])
    return create_app(Gate(**options), os.environ[_TOKEN], max_body)
