"""The player by itself, from a saved HTML file."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driving import caption, press, wait_until
from gotchalab import aliasing
from gotchalab.aliasing.lesson import recordings
from gotchalab.aliasing.picture.story import story
from gotchalab.player import save
from pictures import sliding_story


@pytest.fixture
def show(page, tmp_path):
    def open_saved(*stories):
        page.goto(save(*stories, path=tmp_path / "story.html").as_uri())
        expect(caption(page)).to_be_visible()

    return open_saved


def test_buttons_slider_and_tabs(page, show):
    show(sliding_story("One"), sliding_story("Two", words="other"))
    box = page.locator("[data-key=box]")
    for name, step in [("Back", 0), ("Next", 1), ("Key moment", 2), ("Back", 1)]:
        press(page, name)
        expect(caption(page)).to_have_text(f"At {step}.")
        expect(box).to_have_attribute("x", str(10 + 40 * step))
    page.get_by_role("slider", name="Step").fill("4")
    expect(box).to_have_attribute("x", "170")
    expect(page.locator(".gl-marks i")).to_have_count(1)
    page.get_by_role("tab", name="Two").click()
    expect(page.locator("[data-key=words]")).to_have_text("other")


def test_it_starts_paused_and_plays_at_the_chosen_speed(page, show):
    page.clock.install()
    show(sliding_story())
    page.clock.pause_at(2**31)
    expect(caption(page)).to_have_text("At 0.")
    press(page, "Play")
    page.clock.run_for(1600)
    press(page, "Pause")
    page.clock.run_for(9000)
    expect(caption(page)).to_have_text("At 2.")
    page.get_by_role("combobox", name="Speed").select_option("4")
    press(page, "Play")
    page.clock.run_for(400)
    expect(caption(page)).to_have_text("At 4.")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_keyboard_alone(page, show):
    show(sliding_story("One"), sliding_story("Two", words="other"))
    for key in ("Tab", "ArrowRight", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("tab", name="Two")).to_have_attribute("aria-selected", "true")
    for key, step in [("ArrowRight", 1), ("End", 4), ("ArrowLeft", 3), ("k", 2), ("Home", 0), ("Space", 4)]:
        page.keyboard.press(key)
        expect(caption(page)).to_have_text(f"At {step}.")
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    wait_until(lambda: page.locator(".gl-panels").bounding_box()["width"] > 720 * 1.3)


@pytest.mark.parametrize(("motion", "at_once"), [("no-preference", False), ("reduce", True)])
def test_shapes_glide_unless_motion_is_unwelcome(page, show, motion, at_once):
    page.emulate_media(reduced_motion=motion)
    show(sliding_story())
    x = page.get_by_role("button", name="Next").evaluate(
        "b => (b.click(), document.querySelector('[data-key=box]').getAttribute('x'))"
    )
    assert (x == "50") == at_once


def test_it_follows_a_dark_theme(page, show):
    show(sliding_story())
    expect(page.locator(".gl")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".gl")).to_have_css("background-color", "rgb(21, 24, 30)")


@pytest.mark.parametrize("width", [1280, 700, 400])
def test_height_holds_and_text_stays_readable(page, show, width):
    page.set_viewport_size({"width": width, "height": 900})
    shown = story(recordings.run("view"))
    show(shown)
    heights = set()
    for step in range(len(shown.frames)):
        page.get_by_role("slider", name="Step").fill(str(step))
        heights.add(page.locator(".gl").bounding_box()["height"])
        assert page.locator(".gl-panels [data-key]").count() == len(shown.frames[step].shapes)
    assert len(heights) == 1
    sizes = page.locator(".gl-stage text").evaluate_all(
        "all => all.map(t => t.getScreenCTM().a * t.getAttribute('font-size'))"
    )
    assert min(sizes) > 10.95
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_markup_stays_text(page, show):
    markup = "</script><img src=x onerror=alert(1)>"
    show(story(aliasing.trace(f"print({markup!r})"), markup))
    press(page, "Next")
    expect(caption(page)).to_contain_text(markup)
    assert page.title() == markup
    assert page.locator("img").count() == 0


def test_saving_the_current_frame(page, show):
    show(sliding_story())
    press(page, "Next")
    saved = {}
    for name in ("SVG", "PNG"):
        page.get_by_text("Save", exact=True).click()
        with page.expect_download() as download:
            press(page, name)
        saved[name] = download.value.path()
    assert "At 1." in "".join(ElementTree.parse(saved["SVG"]).getroot().itertext())
    assert Image.open(saved["PNG"]).getpixel((2 * (16 + 90), 2 * (42 + 30)))[:3] == (0xE3, 0xF1, 0xFA)
