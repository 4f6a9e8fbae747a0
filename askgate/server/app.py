"""Puts the routes, the token and the failures together as an ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import FastAPI

from askgate.api import Gate
from askgate.server.bodies import Done
from askgate.server.problems import answer_failures
from askgate.server.routes import router
from askgate.server.tokens import HEALTH_PATH, RequireToken


def create_app(gate: Gate, token: str, max_body: int) -> FastAPI:
    """The application, which closes the gate when it stops. `max_body` is in bytes."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(gate):
            yield

    app = FastAPI(
        title="askgate",
        summary="Checks an agent's tool calls against what the user really said.",
        version=version("askgate"),
        lifespan=lifespan,
        docs_url=None,  # these two pages load scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.gate, app.state.max_body = gate, max_body
    app.include_router(router)
    app.get(HEALTH_PATH)(health)
    app.add_middleware(RequireToken, token=token)
    answer_failures(app)
    return app


async def health() -> Done:
    """Whether the server answers. It does not try the store or the reader."""
    return Done(status="ok")
