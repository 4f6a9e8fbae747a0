"""How a value follows from the evidence, for the types that are built from parts and so seldom stand spelled out."""

from collections.abc import Callable

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.features import Support
from askgate.evidence.proofs import Proof
from askgate.evidence.weighing.instants import weigh_moment
from askgate.evidence.weighing.money import weigh_amount
from askgate.evidence.weighing.names import weigh_code, weigh_name
from askgate.evidence.weighing.programs import weigh_program
from askgate.evidence.weighing.schedules import weigh_schedule

# The last argument weighs a value as any other is weighed, be it the whole or a part. None leaves the value to it.
Weigher = Callable[[CallAnalysis, Argument, Callable[[Argument], Support | Proof]], Support | Proof | None]

WEIGHERS: dict[str, Weigher] = {  # by the recognizer's type
    "code": weigh_code,
    "name": weigh_name,
    "number": weigh_amount,
    **dict.fromkeys(("sql", "shell", "operation", "query"), weigh_program),
    "date": weigh_moment,
    "time": weigh_moment,
    "schedule": weigh_schedule,
}
