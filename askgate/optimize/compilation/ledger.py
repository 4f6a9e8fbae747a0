"""Counts every model call against the cap, and notices what fails throughout."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from askgate.modules.reader import describe_failure

_PATIENCE = 12  # failures without one success, after which more calls would be wasted


class Halt(BaseException):
    """Ends a compilation. It is no Exception, because the pipeline and the optimisers swallow those."""


class CallBudget:
    """A `job` finishes "The ...", such as "model that writes the demos"."""

    def __init__(self, cap: int) -> None:
        self.cap = cap
        self.calls = 0
        self._attempts: Counter[str] = Counter()
        self._failures: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._rejected: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def call(self, job: str, *, may_fail: bool = False) -> Iterator[None]:
        """One model call, which fails if no answer in the right form comes back."""
        if self.calls >= self.cap:
            raise Halt(f"The {self.cap} planned model calls were not enough. Nothing was compiled.")
        self.calls += 1
        with self.attempt(job, may_fail=may_fail):
            yield

    @contextmanager
    def attempt(self, job: str, *, may_fail: bool = False) -> Iterator[None]:
        self._attempts[job] += 1
        try:
            yield
        except Exception as error:
            self._failures[job][describe_failure(error)] += 1
            if not may_fail and self._attempts[job] >= _PATIENCE:
                self.require(job)
            raise

    def reject(self, job: str, error: Exception) -> None:
        """An answer in the right form that code could not use. It is no failure: a better prompt may mend it."""
        self._rejected[job, describe_failure(error)] += 1

    def require(self, *jobs: str) -> None:
        """Halts if one of them was tried and never worked."""
        for job in jobs:
            if 0 < self._attempts[job] == self._failures[job].total():
                raise Halt(
                    f"{self._describe(job)} It failed throughout, so nothing was compiled. "
                    "Check the model's name, key and server with `askgate check`, or try a stronger model."
                )

    def warnings(self) -> list[str]:
        return [self._describe(job) for job, failures in self._failures.items() if failures] + [
            f"In {count} of {self._attempts[job]} calls, the {job} {reason}."
            for (job, reason), count in self._rejected.items()
        ]

    def _describe(self, job: str) -> str:
        failures = self._failures[job]
        commonest = failures.most_common(1)[0][0]
        return f"The {job} failed {failures.total()} of {self._attempts[job]} times: it {commonest}."
