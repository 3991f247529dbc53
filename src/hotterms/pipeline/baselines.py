"""Plans whose periods are not the ones just before their window."""

from dataclasses import dataclass, field
from functools import cached_property

from hotterms.model.findings import Baseline, Span
from hotterms.tables.plans import Plan


@dataclass(frozen=True)
class WithPeriods(Plan):
    given: list[Span] = field(default_factory=list)

    @classmethod
    def of(cls, plan: Plan, periods: list[Span]) -> Plan:
        return cls(plan.window, plan.step, plan.reach, plan.calendar, live=plan.live, given=periods)

    @cached_property
    def periods(self) -> list[Span]:
        return self.given


class Against(WithPeriods):
    """The periods are all that the window is compared with, wherever they lie."""

    @cached_property
    def history(self) -> Span:
        return Span(self.given[0].start, self.given[-1].end)

    @cached_property
    def baselines(self) -> dict[Baseline, list[Span]]:
        return {"history": self.given}
