"""Put code in place of a model's marked lines."""

from collections.abc import Mapping

from pybridge.language.annotations import Site


def procedures_with(rules: Mapping[Site, str]) -> dict[Site, str]:
    """Each procedure that holds one of the sites, with all its rules in place, under its last site."""
    sources: dict[str, tuple[Site, str]] = {}
    # From the bottom up, so that two rules in one procedure do not shift each other.
    for site in sorted(rules, key=lambda site: site.span, reverse=True):
        last, source = sources.get(site.procedure, (site, site.source))
        start, end = site.span
        sources[site.procedure] = last, source[:start] + rules[site] + source[end:]
    return dict(sources.values())
