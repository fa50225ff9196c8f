"""The strides lesson's animations."""

from dataclasses import replace

import ipywidgets

from gotchalab.player import Explorer, Player
from gotchalab.scene import Story
from gotchalab.strides.lesson.picture import joining, stretching

USUAL_STRIDE, USUAL_BITS = 30, 5


def stretched() -> Explorer:
    return Explorer(
        stretching.story,
        stride=ipywidgets.Dropdown(
            options=[12, 13, 20, 28, 29, 30, 32, 36, 44], value=USUAL_STRIDE, description="Row stride"
        ),
        bits=ipywidgets.Dropdown(options=[4, 5], value=USUAL_BITS, description="Bits"),
    )


def a_join() -> Player:
    return Player(joining.story())


def poster() -> Story:
    story = stretching.story(USUAL_STRIDE, USUAL_BITS)
    return replace(story, frames=story.frames[: story.poster])
