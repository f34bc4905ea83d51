"""Times the studio as a person meets it, in a window under Xvfb and as a page in Chromium."""

import functools
import http.server
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from commands import TRIANGLES, lumpy_ring
from race import markdown, median_seconds, readable

ADD_BEND = (895, 173)
# Keeps the longest time for which the page's own thread was busy.
WATCH_PAUSES = """
window.longest = 0;
new PerformanceObserver((list) => {
  for (const { duration } of list.getEntries()) longest = Math.max(longest, duration / 1000);
}).observe({ type: "longtask" });
"""


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


def seconds_until(ending: str, title: Callable[[], str], act: Callable[[], object]) -> float:
    """The studio's title says when its work is done."""
    start = time.perf_counter()
    act()
    while ending not in title():
        if time.perf_counter() - start > 300:
            raise TimeoutError(f"the title stayed {title()!r}")
        time.sleep(0.02)
    return time.perf_counter() - start


def in_a_window(program: Path, model: Path) -> dict[str, float]:
    with ExitStack() as running:

        def start(command: list[str], environment: dict[str, str] | None = None) -> subprocess.Popen[str]:
            process = running.enter_context(
                subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
            )
            running.callback(process.kill)
            return process

        server = start(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1100x720x24"])
        assert server.stdout
        display = {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}", "WAYLAND_DISPLAY": ""}

        def xdotool(words: str) -> str:
            # It fails until there is a window.
            done = subprocess.run(["xdotool", *words.split()], check=False, env=display, capture_output=True, text=True)
            return done.stdout

        title = functools.partial(xdotool, "search --name twizzle getwindowname")
        opening = seconds_until("(ready)", title, lambda: start([str(program), str(model)], display))
        xdotool(f"search --name twizzle windowmove 0 0 mousemove {ADD_BEND[0]} {ADD_BEND[1]} sleep 8")
        bending = seconds_until("(ready), unsaved", title, lambda: xdotool("click 1"))
    return {"Window: start, and open an STL": opening, "Window: add a bend, and refine": bending}


def drag_frame(page: Page) -> float:
    """The median, while the pointer orbits the camera. Chromium hands over one move in each frame."""

    def move(step: int) -> None:
        page.mouse.move(20 + 3 * step, 640)

    move(0)
    page.mouse.down()
    seconds = median_seconds(move, 30)
    page.mouse.up()
    return seconds


def on_the_page(folder: Path, model: Path) -> dict[str, float]:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1100, "height": 720})
        page.set_default_timeout(300_000)
        page.add_init_script(WATCH_PAUSES)
        address = f"http://127.0.0.1:{server.server_port}/"
        taken = {"Page: load, to the built-in morph": seconds_until("(ready)", page.title, lambda: page.goto(address))}
        page.keyboard.press("Space")
        page.wait_for_timeout(2000)
        page.evaluate("longest = 0")
        upload = functools.partial(page.set_input_files, "input[type=file]", model)
        taken["Page: open an STL"] = seconds_until(f"{model.name} (ready)", page.title, upload)
        page.mouse.move(*ADD_BEND)
        page.screenshot()
        click = functools.partial(page.mouse.click, *ADD_BEND)
        taken["Page: add a bend, and refine"] = seconds_until("(ready), unsaved", page.title, click)
        taken["Page: a frame of a drag"] = drag_frame(page)
        page.keyboard.press("Control+e")
        page.screenshot()
        page.screenshot()
        start = time.perf_counter()
        with page.expect_download():
            page.keyboard.press("Enter")
        taken["Page: export it as an STL"] = time.perf_counter() - start
        taken["Page: its longest pause in all that"] = page.evaluate("longest")
    server.shutdown()
    return taken


def table(target: Path) -> str:
    cells: dict[str, list[str]] = {}
    for triangles in TRIANGLES:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "a.stl")
            lumpy_ring(triangles).export(model)
            taken = in_a_window(target / "release/twizzle-studio", model) | on_the_page(target / "web-page", model)
        for work, seconds in taken.items():
            cells.setdefault(work, []).append(readable(seconds) if seconds else "under 50 ms")
    headings = ["", *(f"{count:,} triangles" for count in TRIANGLES)]
    return markdown(headings, ([work, *row] for work, row in cells.items()))
