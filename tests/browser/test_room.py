"""The server's seats, and its guards, tried on a server of the test's own."""

import contextlib
import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from browser import lesson03, lesson04
from browser.driving import (
    LESSON,
    caption,
    configure_room,
    fetch,
    kernel_of,
    open_page,
    player,
    press,
    question,
    running,
    wait_for_widgets,
    wait_until,
)
from gotchalab import shipped


@pytest.mark.parametrize("is_culled_first", [False, True])
@pytest.mark.slow
def test_a_full_room_a_dead_kernel_and_ctrl_c(page, tmp_path, is_culled_first):
    with running(["serve", "--visitors", "1", "--preheat", "4"], tmp_path) as server:
        wait_until(lambda: "Preheated for 1 " in (tmp_path / "server.log").read_text())
        (preheated,) = server.children()
        lesson = f"{server.url}/voila/render/{lesson04.NAME}"
        open_page(page, f"{lesson}?theme=dark")
        expect(player(page, "Finding L")).to_be_visible()
        assert server.children() == [preheated]
        full = page.request.get(lesson)
        assert (full.status, "The room is full" in full.text()) == (503, True)

        player(page, "Finding L").scroll_into_view_if_needed()
        preheated.kill()
        expect(page.get_by_text("lost its Python")).to_be_in_viewport()
        if is_culled_first:
            fetch(
                f"{server.url}/voila/render/{shipped.START}"
            )  # any arrival has the room look for dead kernels
            assert "Kernel shutdown" in (tmp_path / "server.log").read_text()
        with page.expect_navigation():  # or the old page's player would do
            press(page, "Reload")
        expect(player(page, "Finding L")).to_be_visible()
        wait_for_widgets(page)
        kernels = server.children()
        page.goto("about:blank")
        wait_until(lambda: not server.children())
        assert fetch(lesson).status == 200
        kernels += server.children()
        server.send_signal(signal.SIGINT)
        assert psutil.wait_procs([server, *kernels], timeout=30)[1] == []


def test_a_visitor_who_never_connects_is_culled(tmp_path):
    configure_room(tmp_path, patience=2)
    with running(["serve"], tmp_path) as server:
        reply = fetch(f"{server.url}/voila/render/{lesson04.NAME}")
        assert reply.status == 200
        assert f"Kernel started: {kernel_of(reply.text)}" in (tmp_path / "server.log").read_text()
        wait_until(lambda: not server.children())


# On one socket, so that the messages arrive in order.
SEND = """async (messages) => {
  const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const socket = new WebSocket(`ws://${location.host}${baseUrl}api/kernels/${kernelId}/channels`);
  await new Promise((resolve) => (socket.onopen = resolve));
  for (const [type, content] of messages) {
    const header = { msg_id: crypto.randomUUID(), msg_type: type, session: "test", username: "", version: "5.3" };
    socket.send(JSON.stringify({ header, parent_header: {}, metadata: {}, channel: "shell", content }));
  }
}"""


def test_a_visitor_cannot_run_code_read_files_or_pass_a_limit(page, tmp_path):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(str(frame))))
    with running(["serve"], tmp_path) as server:
        for path in (
            "voila/files/" + LESSON,
            "voila/tree",
            "voila/api/contents/",
            "voila/render/..%2Fserver.log",
        ):
            assert fetch(f"{server.url}/{path}").status == 404
        assert fetch(f"{server.url}/api/kernels", "POST").status in (403, 404)
        open_page(page, f"{server.url}/voila/render/{lesson03.NAME}")
        press(question(page, "A Mac has 16 GB"), "Skip")
        limit = player(page, "Where “max allowed” comes from")
        page.get_by_label("Memory", exact=True).select_option(label="24 GB")
        expect(caption(limit)).to_contain_text("24 GB")
        dropdown = re.search(r'"comm_id":"(\w+)"', next(frame for frame in sent if '"index"' in frame))[1]

        messages = [["execute_request", {"code": f"open({str(tmp_path / 'ran')!r}, 'w')", "silent": False}]]
        for state in ({"index": 10**6}, {"_options_labels": ["9999 GB"] * 99}, {"index": 98}, {"index": 0}):
            messages.append(["comm_msg", {"comm_id": dropdown, "data": {"method": "update", "state": state}}])
        page.evaluate(SEND, messages)
        expect(caption(limit)).to_contain_text("This Mac has 8 GB")
        assert not (tmp_path / "ran").exists()
        page.goto("about:blank")


@pytest.mark.slow
def test_under_plain_voila_no_box_takes_code_or_a_path(chromium, tmp_path):
    with (
        running([shipped.NOTEBOOKS], tmp_path, module="voila") as server,
        contextlib.closing(chromium.new_page()) as page,
    ):
        for name, last in ((LESSON, "Keep the best weights"), (lesson04.NAME, "Fool edit distance")):
            page.goto(f"{server.url}/voila/render/{name}")
            expect(page.locator(".gl-feedback", has_text=last)).to_be_visible()
            wait_for_widgets(page)
            boxes = page.locator(
                "textarea, [contenteditable=true], input:not([type=radio], [type=range], [type=checkbox])"
            )
            assert [box.get_attribute("inputmode") for box in boxes.all()] == ["decimal"]
