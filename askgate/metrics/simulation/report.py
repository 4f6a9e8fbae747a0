"""The result of a simulation."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from askgate.metrics.rates import Rate
from askgate.metrics.simulation.transcripts import Round
from askgate.metrics.tasks import BadTask

Result = Literal["right", "wrong", "held"]


class Costs(BaseModel, frozen=True, allow_inf_nan=False):
    """What each thing costs the user, where answering one question costs 1."""

    round: float = Field(default=2.0, ge=0)
    held: float = Field(default=5.0, ge=0)
    wrong: float = Field(default=20.0, ge=0)


class Estimate(BaseModel, frozen=True):
    """A mean or a ratio, and its 95% interval."""

    value: float
    low: float
    high: float


class StrategyScores(BaseModel, frozen=True):
    """`success` and `cost_per_success` count the tasks that have a right call, and the others count all."""

    success: Rate | None
    wrong_actions: Rate | None
    questions: Estimate | None
    corrections: Estimate | None
    rounds: Estimate | None
    cost_per_success: Estimate | None
    model_calls: int
    dollars: float | None
    """What the reader's calls cost, if every price is known."""


class FailedConversation(BaseModel, frozen=True):
    """One in which the gate ran a wrong call, or held back a call that could have been right."""

    task: str | int
    place: str
    result: Result
    mistakes: list[str]
    goal: dict[str, Any]
    arguments: dict[str, Any]
    rounds: list[Round]


class Simulation(BaseModel, frozen=True):
    """How conversations end under each strategy: "askgate", "never-ask", "ask-everything" and "one-at-a-time"."""

    tasks: int
    strategies: dict[str, StrategyScores]
    costs: Costs
    reads_card: bool
    user_model_calls: int
    user_dollars: float | None
    failures: list[FailedConversation]
    warnings: dict[str, int]
    errors: list[BadTask]

    def __str__(self) -> str:
        lines = [f"Conversations: {self.tasks}"]
        for name, scores in self.strategies.items():
            shares = {"success": scores.success, "wrong actions": scores.wrong_actions}
            means = {
                "questions": scores.questions,
                "rounds": scores.rounds,
                "cost per success": scores.cost_per_success,
            }
            parts = [f"{title} {each.value:.0%}" for title, each in shares.items() if each]
            parts += [f"{title} {each.value:.1f}" for title, each in means.items() if each]
            lines.append(f"{name}: {', '.join(parts)}")
        return "\n".join(lines)
