"""The verdict on a core, in plain words."""

from typing import TYPE_CHECKING

from clusterlab.prose.account import Account
from clusterlab.prose.verdict import CLOSE_CALL, p_in_words
from clusterlab.prose.words import labels

if TYPE_CHECKING:
    from clusterlab.evidence.zones import Zones


def of_zones(zones: "Zones", bar: float) -> Account:
    heading, *lines = _finding(zones, bar)
    if zones.close:
        lines.append(CLOSE_CALL)
    return Account(
        heading, [*lines, f"Based on: {zones.distances.description}, in the rows' order."]
    )


def _finding(zones: "Zones", bar: float) -> list[str]:
    if zones.kind == "too_few":
        return ["There are too few levels to tell.", "No test was run."]
    p = p_in_words(zones.p_value)
    ordered = f"Nearby levels are more alike than in shuffled cores {p}"
    would_show = f"A lasting jump of over {bar:g} times the usual change between levels"
    if zones.kind == "none":
        return [
            "No change down the core was found.",
            f"Nearby levels are hardly more alike than in shuffled cores {p}. "
            "A slight trend, or a change in one or two levels alone, would be missed.",
        ]
    if zones.kind == "gradient":
        return [
            "The change down the core is gradual.",
            f"{ordered}, but no abrupt border was found. {would_show} would count as one.",
            "It may still be sliced into zones, for convenience.",
        ]
    borders = "; ".join("between {} and {}".format(*labels(pair)) for pair in zones.borders)
    return [
        f"There is evidence of {zones.k} zones, with abrupt borders.",
        f"{ordered}. {would_show} lies {borders}.",
        "A zone may change gradually within itself. A gap in the sampling can also make a jump.",
    ]
