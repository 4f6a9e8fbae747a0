"""What an evaluation returns."""

from pydantic import BaseModel

from askgate.gate import Settings, Verdict
from askgate.metrics.curves import Point
from askgate.metrics.excerpts import Excerpt
from askgate.metrics.labels import Label
from askgate.metrics.mistakes_by_rule import RuleMistakes
from askgate.metrics.rates import Rate
from askgate.metrics.tasks import BadTask
from askgate.policy import Judgement


class Scores(BaseModel, frozen=True):
    """One checker on some tasks. A metric is None where none of the tasks gives it anything to count."""

    tasks: int
    caught: Rate | None
    passed: Rate | None
    precision: Rate | None
    exact_action: Rate | None
    stated_values: Rate | None
    details_covered: Rate | None
    balanced_accuracy: Rate | None
    decision_accuracy: Rate | None
    missing_fields: Rate | None
    cited_evidence: Rate | None
    citation_support: Rate | None
    recall_at_1: Rate | None
    recall_at_5: Rate | None
    no_false_claim: Rate | None
    agreement: Rate | None = None  # across repeats, which only askgate's own set-up gets
    runs_undisturbed: Rate | None = None  # of the solved runs, those in which every good call clears
    wrong_held: Rate | None = None  # of the runs' wrong calls, which count in no other metric
    needless_suggestions: Rate | None = None  # of the proposed calls that should pass; lower is better


def metric_title(name: str) -> str:
    return name.replace("_at_", "@").replace("_", " ")


class Comparison(Scores, frozen=True):
    """The gate's scores, beside each baseline's. For policy questions those are the other set-ups."""

    baselines: dict[str, Scores]


class Breakdown(Comparison, frozen=True):
    """A comparison, and the same for each `kind` of label."""

    kinds: dict[str, Comparison]
    mistakes_by_rule: dict[str, RuleMistakes] = {}


class Failure(BaseModel, frozen=True):
    """A task on which the gate lost a point in the metrics named by `missed`."""

    task: str | int
    place: str
    missed: list[str]
    label: Label
    verdict: Verdict | None = None
    judgement: Judgement | None = None  # instead of a verdict, for a policy question
    false_claims: list[str] = []
    answers: list[str]  # the action or the decision of each run
    excerpt: Excerpt | None = None


class EvaluationData(Breakdown, frozen=True):
    """The fields of an `Evaluation`, which its page is made from."""

    files: dict[str, Breakdown]
    failures: list[Failure]
    errors: list[BadTask]
    warnings: dict[str, int]  # each warning, and how many tasks got it
    model_calls: int  # over all runs and set-ups
    seconds: float  # over the first run of each task
    settings: Settings  # the gate's
    curve: list[Point] = []  # empty without both caught and passed
