"""A run as a story: an opening frame, one for each step, and a closing one."""

import math

from gotchalab.aliasing.picture import narration
from gotchalab.aliasing.picture.diagram import Diagram
from gotchalab.aliasing.picture.listing import Listing, Output
from gotchalab.aliasing.picture.moments import moments
from gotchalab.aliasing.picture.placement import Placement
from gotchalab.aliasing.tracing.outcome import Outcome
from gotchalab.aliasing.tracing.statements import Statements
from gotchalab.scene import Frame, Story
from gotchalab.scene.palette import Role

_FOLD_GAP = 18


def story(run: Outcome, title: str = "Your program") -> Story:
    steps = list(run._steps)
    output_so_far = [step["printed"] for step in steps]
    # The closing frame tells of an uncaught exception, once.
    while run._error and steps and steps[-1]["event"] == "raise" and not steps[-1]["writes"]:
        steps.pop()
    listing = Listing(run.source)
    shown = list(moments(steps))
    placement = Placement(shown, listing.width + _FOLD_GAP)
    diagram = Diagram(placement)
    statements = Statements(run.source if steps else "")

    # The output goes below whichever half is shorter.
    halves = [
        (listing.height, 0.0, listing.width),
        (placement.height, placement.left, placement.right - placement.left),
    ]
    output_y, output_x, output_width = min(halves)
    output = Output("".join(output_so_far) + run._last_output, output_width)
    height = max(listing.height, placement.height, output_y + output.height)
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
        source = listing.shapes(range(statement.first, statement.last + 1), role, waiting)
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
