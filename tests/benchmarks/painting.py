"""From moving a control to the next paint in JupyterLab, against `interact` drawing the same frames."""

import statistics
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import sync_playwright

from browser.driving import launch, notebook, open_in_lab, running

MOVES = 18
SET_UP = """\
import ipywidgets
from IPython.display import display
from gotchalab.aliasing import lesson
from gotchalab.aliasing.lesson import recordings, views
from gotchalab.aliasing.picture.story import story
from gotchalab.player import Explorer, Player
from gotchalab.player.stills import Sheet
%matplotlib inline
import matplotlib.pyplot
matplotlib.pyplot.close(matplotlib.pyplot.figure())  # switches on the display of figures
shown = story(recordings.run("download"))
"""
INTERACT = """\
@ipywidgets.interact(step=ipywidgets.Dropdown(options=range(len(shown.frames))))
def draw(step):
    sheet = Sheet()
    sheet.add_frame(shown, step, "Baseline")
    display(sheet.figure(scale=1))
"""
THROUGH_KERNEL = """\
explorer = Explorer(
    lambda name: story(recordings.run(name)), name=ipywidgets.Dropdown(options=["download_fixed", "download"])
)
explorer.player.step = 99
explorer
"""
RETRACING = """\
views._copy_then_change = views._copy_then_change.__wrapped__  # as on the first visit to each choice
lesson.copies()
"""
# label: (cell, the control, what changes)
CASES = {
    "interact with matplotlib": (INTERACT, "select", "img"),
    "scrubbing (target 15×)": ("Player(shown)", "input[type=range]", ".gl-panels"),
    "a control that rebuilds the story in the kernel (target 4×)": (
        THROUGH_KERNEL,
        ".widget-dropdown select",
        ".gl-panels",
    ),
    "a control that also runs a new program (target 4×)": (
        RETRACING,
        ".widget-dropdown select",
        ".gl-panels",
    ),
}
MOVE = """async (cell, [control, picture]) => {
  const look = () => cell.querySelector(picture)?.outerHTML;
  const input = cell.querySelector(control), before = look(), start = performance.now();
  const changed = new Promise((done) =>
    new MutationObserver((_, self) => look() && look() !== before && done(self.disconnect()))
      .observe(cell, { subtree: true, childList: true, attributes: true }));
  if (input.options) input.selectedIndex = (input.selectedIndex + 1) % input.length;
  else input.stepUp();
  input.dispatchEvent(new Event(input.options ? "change" : "input", { bubbles: true }));
  await changed;
  await cell.querySelector(picture).decode?.();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""


def median_ms(page, cell, control, picture):
    cell.locator(picture).scroll_into_view_if_needed()
    times = []
    for move in range(MOVES):
        page.wait_for_timeout(500 + move)  # at rest, and at another phase of the screen's refresh each time
        times.append(cell.evaluate(MOVE, [control, picture]))
    return statistics.median(times)


def figures():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Path(folder)
        cells = [new_code_cell(source) for source in (SET_UP, *(case[0] for case in CASES.values()))]
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), home / "timing.ipynb")
        with running(["lab", home], home) as server:
            page = launch(playwright).new_page(viewport={"width": 1280, "height": 900})
            open_in_lab(page, server, "timing.ipynb")
            # Not by `run_all`, which waits until no widget is empty: `interact` keeps one that is.
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
            notebook(page).get_by_text("Copy, then change").wait_for(state="attached", timeout=120_000)
            baseline = None
            for index, (label, (_, *selectors)) in enumerate(CASES.items(), 1):
                output = notebook(page).locator(".jp-CodeCell").nth(index).locator(".jp-Cell-outputWrapper")
                time = median_ms(page, output, *selectors)
                yield label, f"{time:.1f} ms" + (f", {baseline / time:.1f}× sooner" if baseline else "")
                baseline = baseline or time
