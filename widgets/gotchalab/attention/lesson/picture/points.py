"""The formula, the recording and the learner's own measurements, on one chart."""

from functools import partial

from gotchalab.attention import formulas
from gotchalab.attention.lesson import recordings
from gotchalab.attention.lesson.picture import chart
from gotchalab.attention.lesson.sweeping import Peaks, predicted
from gotchalab.scene import Disc, Frame, Shape, Story, Text
from gotchalab.scene.axes import byte_ticks, count_ticks
from gotchalab.words import format_bytes

_TOLERANCE = 0.01


def story(own: Peaks) -> Story:
    recorded = {path: recordings.sweep(path) for path in formulas.PATHS}
    top = max([*recorded["fast"], *own.peaks])
    runs = [("recorded", n, {path: recorded[path][n] for path in recorded}) for n in recorded["fast"]]
    runs = sorted([*runs, *(("here", *run) for run in own.peaks.items())], key=lambda run: run[1])
    rows = [
        (source, f"{n:,}", format_bytes(peaks["fast"]), format_bytes(peaks["sdpa"]))
        for source, n, peaks in runs
    ]
    height = max(chart.ROW * len(rows) + 62, 270)
    axes = chart.axes(height, top, 1.06 * predicted("fast", top))
    marks = [("line", "formula"), ("ring", "recorded")]
    if own.peaks:
        marks.append(("dot", "measured here"))
    shapes: list[Shape] = [
        *chart.table(f"{recordings.HEADS} heads, width {recordings.WIDTH:,}, with a mask", "source", rows),
        *axes.grid(count_ticks(top), byte_ticks(axes.y_most), "tokens"),
        Text("peak", chart.FOLD + 8, 10, "Peak memory of one call", bold=True),
        *chart.legend(axes.left + 12, 44, *marks),
    ]
    for path, role in chart.ROLES.items():
        shapes.append(axes.curve(path, partial(predicted, path), 0, top, role))
        shapes += [
            Disc(f"{path} recorded {n}", *axes.at(n, size), 7, role) for n, size in recorded[path].items()
        ]
        for tokens, peaks in own.peaks.items():
            point = axes.at(tokens, min(peaks[path], axes.y_most))
            shapes.append(Disc(f"{path} own {tokens}", *point, 3.5, "current", "solid"))
    ends = {path: (size := predicted(path, top), format_bytes(size)) for path in formulas.PATHS}
    shapes += [shape for shape in chart.heads(axes, top, ends) if isinstance(shape, Text)]
    origin = f"Recorded with {recordings.made_with()}" + (
        f". Measured here with {recordings.here()}" if own.peaks else ""
    )
    caption = " ".join([_verdict(own), *own.skipped])
    return Story(
        "Formula and measurement",
        [Frame(caption, shapes)],
        chart.WIDTH,
        height,
        origin=origin,
        fold=chart.FOLD,
    )


def _verdict(own: Peaks) -> str:
    if not own.peaks:
        return "The rings are recorded profiler runs. Nothing was measured here."
    for tokens, peaks in own.peaks.items():
        for path, size in peaks.items():
            if abs(size / predicted(path, tokens) - 1) > _TOLERANCE:
                return (
                    f"Your torch differs from the recording: at {tokens:,} tokens its {chart.NAMES[path]} took "
                    f"{format_bytes(size)}, not {format_bytes(predicted(path, tokens))}. "
                    "For your machine, trust your own figures."
                )
    tokens, peaks = max(own.peaks.items())
    return (
        f"At {tokens:,} tokens you measured {format_bytes(peaks['fast'])} against {format_bytes(peaks['sdpa'])}. "
        f"All your points are within {_TOLERANCE:.0%} of the formula."
    )
