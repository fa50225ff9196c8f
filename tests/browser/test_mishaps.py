"""Whatever becomes of a kernel, its visitor is told and the seat comes free."""

import json
import os
import re
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from browser import lesson04
from browser.driving import configure_room, fetch, has_ended, kernel_of, player, press, running, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits"),
]

# Each kernel runs this as it starts. It meets the fate that a file names, if it is the first to take that file.
STARTUP = """
import itertools, os, pathlib, signal

def meet_fate(file):
    try:
        mine = file.rename(file.with_name(f"fate-{os.getpid()}"))
    except FileNotFoundError:
        return
    name, cell = mine.read_text().split()
    cells = itertools.count()
    strike = lambda *_: next(cells) == int(cell) and os.kill(os.getpid(), getattr(signal, name))
    get_ipython().events.register("pre_run_cell", strike)
    strike()

meet_fate(pathlib.Path(os.environ["IPYTHONDIR"], "fate"))
"""


@pytest.fixture
def doom(tmp_path):
    """Has the next kernel send itself a signal: as it starts (cell 0), or before a later cell."""
    startup = tmp_path / "ipythondir/profile_default/startup"
    startup.mkdir(parents=True)
    (startup / "fate.py").write_text(STARTUP)
    return lambda name, cell: (tmp_path / "ipythondir/fate").write_text(f"{name} {cell}")


def lesson(server):
    return f"{server.url}/voila/render/{lesson04.NAME}"


def log(home):
    return (home / "server.log").read_text()


def is_whole(html):
    return "widget-view" in html and html.rstrip().endswith("</html>") and "exception occurred" not in html


@pytest.mark.parametrize("cell", [0, 4])
def test_a_kernel_that_dies_before_its_page_is_ready(page, tmp_path, doom, cell):
    doom("SIGKILL", cell)
    with running(["serve", "--visitors", "1"], tmp_path) as server:
        page.goto(lesson(server), wait_until="commit")
        expect(page.get_by_role("alert")).to_contain_text("stopped before the lesson was ready")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator("#loading")).to_be_hidden()
        press(page, "Reload")
        expect(player(page, "Finding L")).to_be_visible()
        expect(page.get_by_text("Reload", exact=True)).to_be_hidden()
        page.goto("about:blank")


@pytest.mark.parametrize("cell", [0, 4])
def test_a_kernel_that_freezes_is_given_up(tmp_path, doom, cell):
    doom("SIGSTOP", cell)
    configure_room(tmp_path, stall=5)
    with running(["serve", "--visitors", "1"], tmp_path) as server:
        assert not is_whole(fetch(lesson(server)).text)
        assert not server.children()
        assert "The room is full" not in fetch(lesson(server)).text


def test_a_visitor_who_stops_waiting_frees_the_seat(tmp_path, doom):
    doom("SIGSTOP", 2)
    with running(["serve", "--visitors", "1"], tmp_path) as server:
        with urllib.request.urlopen(lesson(server), timeout=60):
            wait_until(lambda: [kernel for kernel in server.children() if kernel.status() == "stopped"])
        wait_until(lambda: not server.children())
        assert is_whole(fetch(lesson(server)).text)


@pytest.mark.parametrize("preheat", [[], ["--preheat", "4"]], ids=["cold", "preheated"])
def test_a_kernel_that_cannot_start(tmp_path, preheat):
    python = tmp_path / "python"
    spec = tmp_path / "specs/kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": argv, "display_name": "Python", "language": "python"}))
    with running(
        ["serve", "--visitors", "1", *preheat], tmp_path, JUPYTER_PATH=str(tmp_path / "specs")
    ) as server:
        wait_until(lambda: not preheat or "Preheated for 0 " in log(tmp_path))
        for _ in range(2):
            reply = fetch(lesson(server))
            assert (reply.status, "could not start" in reply.text) == (503, True)
        python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
        python.chmod(0o755)
        assert is_whole(fetch(lesson(server)).text)


@pytest.mark.parametrize("cell", [0, 4, None], ids=["starting", "rendering", "waiting"])
def test_a_dead_preheated_kernel_is_handed_to_nobody(tmp_path, doom, cell):
    if cell is not None:
        doom("SIGKILL", cell)
    with running(["serve", "--visitors", "1", "--preheat", "4"], tmp_path) as server:
        wait_until(lambda: f"Preheated for {int(cell is None)} " in log(tmp_path))
        if cell is None:
            (kernel,) = server.children()
            kernel.kill()
            wait_until(lambda: has_ended(kernel))
        html = fetch(lesson(server)).text
        assert is_whole(html)
        assert fetch(f"{server.url}/alive/{kernel_of(html)}").text == "true"


def crowd(server, count):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(fetch, [lesson(server)] * count))


def test_a_low_soft_limit_on_open_files_is_raised(tmp_path):
    with running(["serve", "--visitors", "6"], tmp_path, open_files=(64, 1024)) as server:
        assert [is_whole(reply.text) for reply in crowd(server, 6)] == [True] * 6
        assert "open files" not in log(tmp_path)


@pytest.mark.parametrize("preheat", [[], ["--preheat", "3"]], ids=["cold", "preheated"])
def test_a_low_hard_limit_means_fewer_seats_and_says_so(tmp_path, preheat):
    with running(["serve", *preheat], tmp_path, open_files=(64, 160)) as server:
        seats = int(re.search(r"160 open files.* seats for (\d+) visitors, not 40", log(tmp_path))[1])
        wait_until(lambda: not preheat or f"Preheated for {seats} " in log(tmp_path))
        replies = crowd(server, seats + 2)
        assert sum(is_whole(reply.text) for reply in replies) == seats > 1
        assert sum("The room is full" in reply.text for reply in replies) == 2
        assert "Too many open files" not in log(tmp_path)


def test_too_few_open_files_for_one_visitor(tmp_path):
    with (
        pytest.raises(AssertionError, match=r"40 open files.*ulimit -n"),
        running(["serve"], tmp_path, open_files=(40, 40)),
    ):
        pass
