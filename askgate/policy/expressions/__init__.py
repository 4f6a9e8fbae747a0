"""CEL expressions over JSON data.

The published evaluators count no work and do not mix whole and decimal numbers, so this one is our own. The tests
compare it with `common-expression-language`.
"""

from askgate.policy.expressions.checking import Expression, Input, read_expression
from askgate.policy.expressions.evaluation import Evaluation
from askgate.policy.expressions.operators import Absent, Fault, TooMuchWork

__all__ = ["Absent", "Evaluation", "Expression", "Fault", "Input", "TooMuchWork", "read_expression"]
