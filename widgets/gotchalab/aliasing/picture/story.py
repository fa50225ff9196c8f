"""A run as a story: an opening frame, one for each step, and a closing one."""

import math

from gotchalab.aliasing.picture import narration
from gotchalab.aliasing.picture.diagram import Diagram
from gotchalab.aliasing.picture.folding import folded
from gotchalab.aliasing.picture.listing import BEGAN_HEIGHT, Listing, Output
from gotchalab.aliasing.picture.moments import Moment, moments
from gotchalab.aliasing.picture.placement import MOST_HEIGHT, Placement
from gotchalab.aliasing.tracing.outcome import Outcome
from gotchalab.aliasing.tracing.records import TraceStep
from gotchalab.aliasing.tracing.statements import Statements
from gotchalab.scene import Frame, Story
from gotchalab.scene.palette import Role

_FOLD_GAP = 18
_MOST_WIDTH = 1060  # at the smallest scale, this fills JupyterLab on a screen 1,366 px wide


def story(run: Outcome, title: str = "Your program") -> Story:
    steps = list(run._steps)
    output_so_far = [step["printed"] for step in steps]
    # The closing frame tells of an uncaught exception, once.
    while run._error and steps and steps[-1]["event"] == "raise" and not steps[-1]["writes"]:
        steps.pop()
    everything = "".join(output_so_far) + run._last_output
    below_listing = BEGAN_HEIGHT if any(map(_began, steps)) else 0
    listing = Listing(run.source, MOST_HEIGHT - below_listing)
    shown, placement = _fitted(steps, listing.width + _FOLD_GAP)
    diagram = Diagram(placement)
    statements = Statements(run.source if steps else "")

    # The output goes below whichever half is shorter. If there is no room there, the listing makes some.
    output_y, output_x, output_width = min(
        (listing.height + below_listing, 0.0, listing.width),
        (placement.height, placement.left, placement.right - placement.left),
    )
    output = Output(everything, output_width)
    if output_y + output.height > MOST_HEIGHT:
        output = Output(everything, listing.width)
        listing = Listing(run.source, MOST_HEIGHT - below_listing - output.height)
        output_y, output_x = listing.height + below_listing, 0
    height = max(listing.height + below_listing, placement.height, output_y + output.height)
    output_at = output_x, min(height - output.height, output_y + 80)

    memory = diagram.shapes(None)
    frames = [
        Frame(narration.OPENING, listing.shapes(range(0), "accent", []) + memory + output.shapes(*output_at))
    ]
    for step, previous, moment in zip(steps, [None, *steps], shown, strict=False):
        statement = statements.at(step["line"])
        key_moment = narration.is_key_moment(step)
        role: Role = "danger" if step["event"] == "raise" else "changed" if key_moment else "accent"
        output.print(step["printed"])
        waiting = [scope["line"] for scope in step["scopes"][:-1]]
        memory = diagram.shapes(moment)
        source = listing.shapes(range(statement.first, statement.last + 1), role, waiting, _began(step))
        shapes = source + memory + output.shapes(*output_at)
        frames.append(Frame(narration.caption(step, previous, statement), shapes, key_moment))

    output.print("".join(output_so_far[len(steps) :]) + run._last_output)
    cut_short = bool(run._error or run._stopped)
    source = listing.shapes(range(run._last_line, run._last_line + cut_short), "danger", waiting=[])
    frames.append(Frame(narration.closing(run), source + memory + output.shapes(*output_at), cut_short))
    return Story(
        title,
        frames if steps or not cut_short else frames[1:],
        math.ceil(placement.right + 2),
        math.ceil(height + 2),
        origin=run._origin,
        fold=placement.left - 4,
    )


def _fitted(steps: list[TraceStep], left: float) -> tuple[list[Moment], Placement]:
    """Everything, unless a key moment would then not fit on a screen: that is folded as little as will do."""
    for most_objects in (None, 6, 3, 1) if any(map(narration.is_key_moment, steps)) else (None,):
        shown = list(moments(list(folded(steps, most_objects)) if most_objects else steps))
        placement = Placement(shown, left)
        if placement.height <= MOST_HEIGHT and placement.right <= _MOST_WIDTH:
            break
    return shown, placement


def _began(step: TraceStep) -> int:
    return step["writes"][0]["began"] if step["writes"] else 0
