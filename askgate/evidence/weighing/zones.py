"""A time zone argument, which is right if it makes the call's times the ones that the user meant."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.features import Support
from askgate.evidence.tracking.requests import current_request
from askgate.text.clocks import clocks_in
from askgate.text.zones import named_zones, read_zone


def weigh_zone(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """None leaves it to be weighed as any name."""
    timed = [each for each in analysis.families["time"] if each.raw is not None]
    instants = [each.instant for each in timed if each.instant]
    zones = [each for each in analysis.arguments if "timezone" in each.spec.named]
    if argument.field.hints.sources is not None or not instants or len({each.text for each in zones}) > 1:
        return None
    if argument.raw is None:
        is_settled = all(each.instant and (each.instant.notation != "naive" or each.said) for each in timed)
        return Support({"left_out": 1}) if is_settled and not argument.field.required else None
    zone, instant, request = read_zone(str(argument.raw)), instants[0], current_request(analysis)
    if zone is None or (analysis.zoning.home is None and not any(map(named_zones, request))):
        return None
    written, said = instant.written, timed[0].said
    offset = written.astimezone(zone).utcoffset()
    meant = [*analysis.zoning.homes(written), *([timed[0].zone] if said else ())]
    if any(written.astimezone(each).utcoffset() == offset for each in meant) and (said or instant.notation != "naive"):
        return Support({"derived": 1}, "user", said[-1].quote) if said else Support({"from_host": 1}, "system")
    if instant.notation != "naive":
        return None
    if said:  # another zone, with the time converted
        return Support({"derived": 1}, "user", said[-1].quote)
    for doc in reversed(request):
        if clock := next((each for each in clocks_in(doc) if written.time() in each.values), None):
            support = Support({})
            support.against("overruled", 1, None, doc.text[slice(*doc.clause(clock.start, clock.end))].strip())
            return support
    return (
        Support({"from_host": 1}, "system") if any(written.astimezone(z).utcoffset() == offset for z in meant) else None
    )
