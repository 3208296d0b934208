from django import template

from fraudui.tuning.models import Version
from scoring.streams import STREAMS
from scoring.version import DEFAULT_SEGMENT, segment_weights

register = template.Library()


@register.filter
def own_weights(version: Version) -> list[str]:
    """A line for each segment: the weights that differ from those it would otherwise have."""
    stream = STREAMS[version.stream]
    lines = []
    for segment, own in sorted(version.chosen.weights.items()):
        inherited = segment_weights(stream, version.chosen.weights if segment else {}, DEFAULT_SEGMENT)
        differing = [
            f"{metric.label} {own[metric.name]:g}"
            for metric in stream.metrics
            if own.get(metric.name, inherited[metric.name]) != inherited[metric.name]
        ]
        if differing:
            lines.append(f"{segment or 'Default'}: {', '.join(differing)}")
    return lines
