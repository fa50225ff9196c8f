"""A widget's modules, linked by the browser with no build step."""

import pytest
from playwright.sync_api import expect

from browser.driving import press
from gotchalab.player import assets

MODULES = {
    "one.js": 'const own = "one";\nexport const a = own;\nexport const shared = [];\nexport default "</script>";',
    "deep/two.js": "import {\n  shared,\n} from '../one.js'\nconst own = 'two';\nshared.push(own);",
    "again.js": 'export * from "./one.js";',
    "entry.js": """// import { nothing } from "./missing.js";
import tag, {a as z} from "./one.js";
import "./deep/two.js";
import * as again from "./again.js";
const own = "entry";
document.body.textContent = [z, again.shared, own, tag].join(" ");
export default { render: (context) => context + own };""",
}


@pytest.fixture
def entry(tmp_path):
    (tmp_path / "deep").mkdir()
    for name, source in MODULES.items():
        (tmp_path / name).write_text(source)
    return tmp_path / "entry.js"


LOAD = """async (code) => {
  window.widget = (await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })))).default;
}"""


def test_a_widget_may_rename_imports_and_repeat_private_names(page, entry):
    page.evaluate(LOAD, assets.script(entry))
    assert page.evaluate("widget.render('from ')") == "from entry"
    expect(page.locator("body")).to_have_text("one two entry </script>")


def test_a_widget_is_ready_before_its_modules_load(page, entry):
    """anywidget allows it two seconds, and after that drops every message from Python."""
    page.evaluate(LOAD, assets.script(entry))
    assert page.text_content("body") == ""


STALL = """{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => {
    const signal = timeout(ms);
    if (!new Error().stack.includes("anywidget")) return signal;
    for (window.until ??= performance.now() + 2500; performance.now() < window.until; );
    return signal;
  };
}"""


def test_a_page_that_stalls_as_its_first_widget_loads_still_answers(page, open_lesson):
    page.add_init_script(STALL)
    open_lesson("extras/fine_tune_cost.ipynb")
    first = page.locator(".gl-question").first
    press(first, "Skip")
    expect(first).to_contain_text("Skipped.")


def test_a_page_from_a_file_has_run_its_modules_once_it_has_loaded(page, entry):
    file = entry.with_name("page.html")
    file.write_text(f'<!doctype html><body><script type="module">{assets.page_script(entry)}</script>')
    page.goto(file.as_uri())
    assert page.text_content("body") == "one two entry </script>"


def test_modules_that_import_each_other_are_refused(entry):
    entry.with_name("one.js").write_text('import "./entry.js";')
    with pytest.raises(ValueError, match=r"entry\.js imports itself"):
        assets.script(entry)
