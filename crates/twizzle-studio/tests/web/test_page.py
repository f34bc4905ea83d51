"""The studio's page in headless Chromium, with real drags, uploads and downloads."""

import functools
import gzip
import http.server
import io
import json
import os
import shutil
import struct
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", "target")).resolve()
PAGE = TARGET / "web-page"
KNOB = (255, 130, 0)
ADD_BEND = (895, 173)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def twizzle(*arguments):
    return subprocess.run([TARGET / "debug/twizzle", *arguments], check=True, capture_output=True, text=True).stdout


def stl_corners(path):
    data = Path(path).read_bytes()
    assert len(data) == 84 + 50 * struct.unpack("<I", data[80:84])[0]
    return np.frombuffer(data, np.dtype("(3,)f4, (3,3)f4, u2"), offset=84)["f1"].reshape(-1, 3)


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=PAGE))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.shutdown)
        cls.address = f"http://127.0.0.1:{server.server_port}/"
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        cls.browser = cls.enterClassContext(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        )
        cls.addClassCleanup(cls.browser.close)

    def visit(self, **options):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        context = self.browser.new_context(**{"viewport": {"width": 1100, "height": 720}} | options)
        self.addCleanup(context.close)
        context.set_default_timeout(120_000)
        self.page = context.new_page()
        self.requests, faults = [], []
        context.on("request", lambda request: self.requests.append((request.method, request.url)))
        self.page.on("pageerror", lambda error: faults.append(error))
        self.page.on("console", lambda line: "GL_INVALID" in line.text and faults.append(line.text))
        self.addCleanup(lambda: self.assertEqual(faults, []))
        # Interception starts with the first listener, and takes a moment.
        self.page.on("filechooser", lambda _: None)
        self.page.goto(self.address)
        self.wait_for_title("(ready)")

    def until(self, what, look):
        deadline = time.monotonic() + 120
        while not (found := look()):
            self.assertLess(time.monotonic(), deadline, f"never saw {what}; the title is {self.page.title()}")
            self.page.wait_for_timeout(100)
        return found

    def wait_for_title(self, part):
        self.until(part, lambda: part in self.page.title())

    def pixels(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot(scale="css"))).convert("RGB")).astype(int)

    def knob(self):
        """Where the orange handle has come to rest."""

        def find():
            rows, columns = np.nonzero((self.pixels() == KNOB).all(axis=2))
            return len(rows) > 50 and (round(np.median(columns)), round(np.median(rows)))

        return self.until("the knob", lambda: (first := find()) == find() and first)

    def click(self, place):
        self.page.mouse.move(*place)
        self.page.wait_for_timeout(300)
        self.page.mouse.click(*place)

    def upload(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Control+o")
        chooser.value.set_files(paths)

    def download(self, act):
        with self.page.expect_download() as download:
            act()
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def export(self):
        self.page.keyboard.press("Control+e")
        self.page.wait_for_timeout(1000)
        return self.download(lambda: self.page.keyboard.press("Enter"))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_it_is_small_and_plays_a_morph_at_once(self):
        self.assertLess(sum(len(gzip.compress(file.read_bytes())) for file in PAGE.iterdir()), 4_000_000)
        self.visit()
        first = self.pixels()[60:660, :740]
        self.until("motion", lambda: (np.abs(self.pixels()[60:660, :740] - first) > 60).mean() > 0.02)

    def test_an_upload_is_bent_by_dragging_and_the_download_is_what_the_command_makes(self):
        self.visit()
        bar = self.folder / "bar.stl"
        twizzle("run", self.write("box.twizzle", "version = 1\nexport.up = 'z'\ninput = [{shape = 'box'}]"), bar)
        self.upload(bar)
        self.wait_for_title("bar.stl (ready)")
        self.click(ADD_BEND)
        self.wait_for_title("(ready), unsaved")
        x, y = self.knob()
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        for step in range(1, 5):
            self.page.mouse.move(x + 15 * step, y + 30 * step)
            self.page.wait_for_timeout(200)
        self.page.mouse.up()

        bent = stl_corners(self.export())
        project = self.download(lambda: self.page.keyboard.press("Control+s"))
        degrees = float(project.read_text().split("bend:")[1].split('"')[0])
        self.assertGreater(degrees, 70)
        twizzle("run", project, self.folder / "again.stl")
        again = stl_corners(self.folder / "again.stl")
        np.testing.assert_allclose([bent.min(0), bent.max(0)], [again.min(0), again.max(0)], atol=2e-3)
        self.assertTrue(json.loads(twizzle("info", "--json", self.folder / "bar-twizzled.stl"))["closed"])
        self.assertTrue(all(method == "GET" and self.address in url for method, url in self.requests))

    def test_a_project_finds_a_missing_file_and_exports_a_gif(self):
        self.visit()
        inputs = "input = [{file = 'models/a.obj'}, {shape = 'doughnut'}]"
        settings = "morph.resolution = 32\nshot = {size = [96, 64], duration = 1, fps = 8}"
        self.upload(self.write("pair.twizzle", f"version = 1\n{inputs}\n{settings}"))
        self.wait_for_title("a.obj: this file is missing")
        corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
        self.upload(self.write("a.obj", corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"))
        self.wait_for_title("a.obj, doughnut (ready)")
        with Image.open(self.export()) as gif:
            self.assertEqual((gif.format, gif.size, gif.n_frames), ("GIF", (96, 64), 8))
            gif.seek(5)
            red, _, blue = np.asarray(gif.convert("RGB")).astype(int).transpose(2, 0, 1)
            self.assertGreater((red > blue + 30).mean(), 0.05)

    def test_a_file_of_the_same_name_leaves_the_open_one_alone(self):
        self.visit()
        (self.folder / "other").mkdir()
        faces = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
        self.upload(self.write("a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n{faces}"))
        self.wait_for_title("a.obj (ready)")
        self.upload(self.write("other/a.obj", f"v 0 0 0\n{faces}"))
        self.until("the refusal", lambda: self.page.title().startswith("a.obj (a.obj: "))
        exported = json.loads(twizzle("info", "--json", self.export()))
        self.assertAlmostEqual(exported["volume"], 1 / 6)
        project = self.download(lambda: self.page.keyboard.press("Control+s"))
        self.assertIn('file = "a.obj"', project.read_text())

    def test_a_phone_drags_a_handle_with_a_finger(self):
        self.visit(viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
        self.upload(self.write("a.twizzle", "version = 1\nsteps = ['bend:30']\ninput = [{shape = 'sweet'}]"))
        self.wait_for_title("sweet (ready)")
        x, y = self.knob()
        screen = self.page.context.new_cdp_session(self.page)
        for kind, step in [("touchStart", 0), ("touchMove", 1), ("touchMove", 2), ("touchMove", 3), ("touchEnd", 3)]:
            points = [] if kind == "touchEnd" else [{"x": x + 20 * step, "y": y + 15 * step}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            self.page.wait_for_timeout(200)
        self.wait_for_title("unsaved")
        text = self.download(lambda: self.page.keyboard.press("Control+s")).read_text()
        self.assertGreater(float(text.split("bend:")[1].split('"')[0]), 45)

    def test_a_browser_without_webgl2_is_told(self):
        page = self.browser.new_page()
        self.addCleanup(page.close)
        page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        page.goto(self.address)
        page.get_by_text("needs WebGL2").wait_for()


if __name__ == "__main__":
    unittest.main()
