from playwright.sync_api import expect

from browser.driving import assert_accessible
from gotchalab import cli
from gotchalab.practice.progress import Progress


def test_the_report_keeps_names_folded_and_code_as_text(page, tmp_path):
    code = "<img src=x onerror=alert(1)>" + "x" * 300
    saved = Progress(tmp_path / "laptop 7.json")
    saved.update("exercises", "aliasing/fix-download", lambda _: {"attempts": 4, "code": code})
    saved.update("predictions", "aliasing/second-call", lambda _: {"first": code})
    cli.main(["report", str(tmp_path), "--to", str(tmp_path)])
    page.set_viewport_size({"width": 400, "height": 800})
    page.goto((tmp_path / "gotchalab-report.html").as_uri())
    assert "laptop 7" not in page.locator("main").inner_text()
    for summary in page.locator("summary").all():
        summary.click()
    expect(page.get_by_role("row", name="laptop 7")).to_contain_text("Fix the download function")
    expect(page.locator("pre").last).to_have_text(code)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert_accessible(page)
