"""Compiles a language-model reader's prompts on labelled tasks, with DSPy's optimisers."""

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from askgate.api import Gate
from askgate.metrics.task_files import TaskSource
from askgate.optimize.compilation.report import DEFAULT_HOLDOUT, DEFAULT_MAX_CALLS, Compilation, Optimizer, Plan

if TYPE_CHECKING:
    import dspy

__all__ = ["Compilation", "compile_program"]


def _say(plan: Plan) -> None:
    print(plan, file=sys.stderr)


def compile_program(
    gate: Gate,
    tasks: TaskSource | Iterable[TaskSource],
    *,
    optimizer: Optimizer = "bootstrap",
    signatures: str | Iterable[str] | None = None,
    max_calls: int = DEFAULT_MAX_CALLS,
    holdout: float = DEFAULT_HOLDOUT,
    seed: int = 0,
    teacher: "str | dspy.BaseLM | None" = None,
    announce: Callable[[Plan], object] = _say,
) -> Compilation:
    """Finds demos or instructions for the gate's reader, and scores them on held-out tasks. `gate` is not changed.

    Args:
        optimizer: "bootstrap" (BootstrapFewShot), "mipro" (MIPROv2) or "gepa".
        signatures: any of "extract", "annotate" and "judge". By default, all that the tasks reach.
        max_calls: the most model calls, of every kind. The plan uses fewer tasks to fit it.
        holdout: the share of tasks that is kept for the scores.
        teacher: a stronger model to write the demos and instructions. By default the reader's own.
        announce: is given the plan before any model call. By default it goes to standard error.

    Raises:
        InputError: without a language-model reader, with too few tasks, or for a cap that is too small.
        AskgateError: if a model or the metric failed throughout.
    """
    # Imported late: it loads DSPy.
    from askgate.optimize.compilation.compiler import Compiler

    compiler = Compiler(gate, tasks, optimizer, signatures, max_calls, holdout, seed, teacher)
    announce(compiler.plan)
    return compiler.run()
