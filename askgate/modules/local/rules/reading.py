"""The provisions that bear on a question, and whether each applies."""

from collections.abc import Sequence
from dataclasses import dataclass

from askgate.modules.local.rules.standing import Standing, overlap
from askgate.modules.local.rules.structure import Provision
from askgate.policy.retrieval import RetrievalQuery


@dataclass(slots=True, eq=False)
class ClauseReading:
    clause: str
    provision: Provision
    standings: list[Standing]

    @property
    def applies(self) -> bool | None:
        """In three-valued logic. A list that says neither "all" nor "any" is settled only if its items agree."""
        subjects = {each.holds for each in self.standings if each.condition.is_subject}
        excepted = {each.holds for each in self.standings if each.condition.is_exception}
        held = {each.holds for each in self.standings if not (each.condition.is_subject or each.condition.is_exception)}
        needs = self.provision.needs
        if True in excepted or False in subjects or held == {False} or (needs == "all" and False in held):
            return False
        is_met = held <= {True} or (needs == "any" and True in held)
        return True if is_met and None not in excepted | subjects else None


def most_to_the_point(provisions: Sequence[Provision], inquiry: RetrievalQuery) -> Provision:
    asked = " ".join(exchange.question for exchange in inquiry.exchanges)

    def bearing(provision: Provision) -> float:
        shared = overlap(inquiry.question, provision.whole) + 2 * overlap(asked, provision.whole)
        return shared + provision.is_list / 2 + bool(provision.conditions) / 4

    return max(provisions, key=bearing)
