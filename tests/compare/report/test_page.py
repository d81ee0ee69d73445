"""The page, as someone with a mouse and a keyboard sees it."""

import json
import math
import os
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree

import command
from browser import Browser, find_chromium
from pictures import pfm, png

RED, BLUE, GRAY = (200, 0, 0), (0, 0, 200), (90, 90, 90)
HOSTILE = ['<img src=x onerror=alert(1)>&"', "</script><script>alert(2)</script><!--", "../../x", "@data@"]
NOT_UTF8 = os.fsdecode(b"bad\xff.png")
CANVASES = [f"#panes figure:nth-child({n}) canvas" for n in (1, 2, 3)]
browser: Browser


def setUpModule():
    global browser
    browser = Browser(find_chromium(), command.scratch(unittest.addModuleCleanup))
    unittest.addModuleCleanup(browser.close)


def flat(colour, width=8, height=8, bits=8) -> bytes:
    return png(width, height, lambda x, y: colour, bits)


def ramp(x, y):
    return x, y, (x * y) % 256


class PageTest(unittest.TestCase):
    root: Path

    def setUp(self):
        browser.complaints.clear()
        browser.open(self.root / "report/index.html")

    def tearDown(self):
        self.assertEqual(browser.complaints, [])
        self.assertEqual([url for url in browser.requests if not url.startswith(("file:", "data:"))], [])

    def choose(self, name: str):
        browser.click(f"#cases a:nth-child({browser.texts('#cases b').index(name) + 1})")
        self.assertEqual(browser.texts("#name"), [name])

    def sees(self, selector: str, *texts: str):
        browser.until(lambda: browser.texts(selector), list(texts))

    def sees_colour(self, place, colour):
        browser.until(lambda: browser.colour(place), colour)

    def sees_values(self, position: str, expected: str, actual: str, change: str):
        self.sees(".position", position)
        for side, values in (("expected", expected), ("actual", actual), ("change", change)):
            self.sees(f"[data-side={side}] .channel", *values.split())


class Comparisons(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.root = command.scratch(cls.addClassCleanup)
        spots = {(30, 140): (30, 140, 4), (32, 141): (33, 141, 160), (33, 141): (33, 140, 45)}
        floats = {(1, 0): (math.nan, math.inf, 0.1)}
        pairs = {
            "a-same.png": (flat(RED), flat(RED)),
            "alpha.png": (flat(RED, 64, 64), flat((*RED, 0), 64, 64)),
            "deep.png": (flat((1,), 1, 1), flat((258, 65534), 1, 1, bits=16)),
            "flat.png": (flat(RED), flat(BLUE)),
            "float.pfm": (
                pfm(2, 2, lambda x, y: (-2.5, 1e-7, 0.1)),
                pfm(2, 2, lambda x, y: floats.get((x, y), (-2.5, 1e-7, 0.1))),
            ),
            "missing.png": (None, flat(GRAY)),
            "sizes.png": (flat(RED, 2, 8), flat(BLUE)),
            "spots.png": (png(100, 150, ramp), png(100, 150, lambda x, y: spots.get((x, y), ramp(x, y)))),
            NOT_UTF8: (flat(RED), flat(BLUE)),
        }
        command.write_pairs(cls.root, pairs)
        command.run(cls.root, 1, "compare", "expected", "actual", "--report", "report")

    def test_failures_come_first_and_can_be_searched_and_filtered(self):
        self.sees("#verdict", "8 of 9 failing")
        self.assertEqual(browser.texts("#cases b")[:2], ["alpha.png", "bad\ufffd.png"])
        self.assertEqual(browser.texts("#cases b")[-1], "a-same.png")
        browser.click("#filters .passed")
        self.sees("#cases b", "a-same.png")
        self.sees("#name", "a-same.png")
        browser.click("#filters .passed")
        browser.press("/", *"FL", "Enter")
        self.sees("#cases b", "flat.png", "float.pfm")
        browser.press("j")
        self.sees("#name", "float.pfm")

    def test_only_what_is_looked_at_is_loaded(self):
        def loaded():
            names = (url.split("/")[-1] for url in browser.requests if url.startswith("file:"))
            return sorted(name for name in names if "thumbnail" not in name)

        before = ["1-actual.png", "1-difference.png", "1-expected.png", "index.html"]
        browser.mouse("Moved", (0, 0))
        browser.open(self.root / "report/index.html")
        browser.until(lambda: browser.texts("#name") and loaded(), before)
        browser.press("w")
        self.sees(".position", "(0, 0)")
        self.assertEqual(loaded(), sorted([*before, "1-values.js"]))

    def test_the_three_images_are_side_by_side(self):
        self.choose("flat.png")
        for canvas, colour in zip(CANVASES, (RED, BLUE, (255, 255, 0)), strict=True):
            x, y = browser.place(canvas)
            self.sees_colour((x + 5, y + 5), colour)

    def test_the_exposure_scales_the_exact_values_and_a_reason_is_given_once(self):
        self.choose("flat.png")
        self.assertEqual(
            browser.value("document.querySelector('#findings').innerText.trim()"), "64 pixels differ"
        )
        x, y = browser.place(CANVASES[0])
        browser.press("[", "[")
        self.sees_colour((x + 5, y + 5), (50, 0, 0))
        browser.press("e")
        self.sees_colour((x + 5, y + 5), RED)

    def test_the_slider_wipes_from_expected_to_actual(self):
        self.choose("flat.png")
        browser.click("[data-mode=wipe]")
        x, y = browser.place(CANVASES[0])
        left, right = (x - 60, y + 5), (x + 60, y + 5)
        self.sees_colour(left, RED)
        self.sees_colour(right, BLUE)
        browser.drag(browser.place("#wipe"), browser.place("#wipe", 0.9))
        self.sees_colour(right, RED)
        browser.press("Home")
        self.sees_colour(left, BLUE)

    def test_blinking_alternates_until_it_is_paused(self):
        self.choose("flat.png")
        browser.press("3")
        for side in ("actual", "expected"):
            self.sees("#panes b", side)
        browser.press("p")
        x, y = browser.place(CANVASES[0])
        for _ in range(2):
            before = browser.texts("#panes b")
            browser.press("x")
            self.sees_colour((x + 5, y + 5), BLUE if before == ["expected"] else RED)

    def test_the_worst_pixel_is_shown_sharp_with_its_values_in_every_pane(self):
        self.choose("spots.png")
        browser.click("#worst")
        self.sees_values("(30, 140)", "R30 G140 B104", "R30 G140 B4", "R0 G0 B-100")
        for canvas, colour in zip(CANVASES, ((30, 140, 104), (30, 140, 4), (255, 255, 0)), strict=True):
            x, y = browser.place(canvas)
            self.sees_colour((x + 5, y + 5), colour)
        browser.press("ArrowRight", "ArrowRight", "ArrowDown")
        self.sees_values("(32, 141)", "R32 G141 B160", "R33 G141 B160", "R+1 G0 B0")

    def test_the_panes_pan_and_zoom_together(self):
        self.choose("spots.png")
        browser.press("w")
        x, y = browser.place(CANVASES[0])
        browser.drag((x, y), (x - 3 * 16, y + 2 * 16))
        x, y = browser.place(CANVASES[1])
        browser.mouse("Moved", (x + 64, y))
        self.sees_values("(37, 138)", "R37 G138 B242", "R37 G138 B242", "R0 G0 B0")
        browser.mouse("Wheel", (x + 64, y), deltaX=0, deltaY=-240)
        self.sees("#zoom", "3200%")
        browser.mouse("Moved", (x, y))
        self.sees(".position", "(35, 138)")

    def test_the_metrics_and_the_histogram_count_the_pixels(self):
        self.choose("spots.png")
        self.assertEqual(browser.texts("#metrics b")[:2], ["3", "100"])
        self.assertIn("(30, 140)box 4\u00d72 at (30, 140)", browser.texts("#metrics dd"))
        bins = browser.value("[...document.querySelectorAll('#bars > div')].map((bin) => bin.title)")
        filled = [title for title in bins if not title.endswith(": 0 pixels")]
        self.assertEqual(filled, ["over 0, up to 1: 2 pixels", "over 64, up to 100: 1 pixel"])

    def test_values_are_exact_at_every_depth(self):
        self.choose("deep.png")
        browser.mouse("Moved", browser.place(CANVASES[1]))
        self.sees_values("(0, 0)", "Y1", "Y258 A65534", "Y+1 A-1")
        self.choose("float.pfm")
        browser.press("w")
        self.sees_values("(1, 0)", "R-2.5 G1e-7 B0.1", "RNaN G∞ B0.1", "RNaN G+∞ B0")

    def test_transparency_shows_a_checkerboard(self):
        x, y = browser.place(CANVASES[1])
        squares = {(153,) * 3, (204,) * 3}
        browser.until(lambda: {browser.colour((x + step, y + 20)) for step in (20, 28)}, squares)

    def test_a_lone_image_and_images_of_two_sizes_are_shown(self):
        browser.press("2")
        self.choose("missing.png")
        self.sees("#message", "'expected/missing.png' is missing")
        x, y = browser.place(CANVASES[1])
        self.sees_colour((x + 9, y + 9), GRAY)
        browser.press("1")
        self.choose("sizes.png")
        browser.mouse("Moved", browser.place(CANVASES[1]))
        self.sees("#readout .sample", "expectedoutside", "actualR0G0B200")

    def test_the_command_is_copied(self):
        browser.call(
            "Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"]
        )
        browser.click("#accept button")
        self.sees("#accept button", "Copied")
        copied = browser.value("navigator.clipboard.readText()")
        self.assertEqual(copied, "cp actual/alpha.png expected/alpha.png")

    def test_lost_values_are_said_to_be_lost(self):
        copy = shutil.copytree(
            self.root / "report", self.root / "copy", ignore=shutil.ignore_patterns("*.js")
        )
        browser.open(copy / "index.html")
        browser.press("w")
        browser.until(lambda: "keep the report's folder whole" in browser.texts("#readout")[0], True)
        browser.complaints.clear()


class Suite(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.root = command.scratch(cls.addClassCleanup) / "deep/down"
        cls.root.mkdir(parents=True)
        (cls.root / "red.png").write_bytes(flat(RED))
        (cls.root / "blue.png").write_bytes(flat(BLUE))
        suite = '[defaults]\ninput = "red.png"\nchain = "invert"\nreference = "blue.png"\n'
        suite += "".join(f"[[case]]\nname = {json.dumps(name)}\n" for name in HOSTILE)
        suite += '[[case]]\nname = "slip"\nchain = "invert,gausian"\n'
        (cls.root / "suite.toml").write_text(suite)
        outputs = ("--report", "report", "--junit", "junit.xml", "--format", "json")
        cls.json = json.loads(command.run(cls.root, 2, "test", "suite.toml", *outputs)[0])

    def test_names_stay_text_on_the_page(self):
        for name in HOSTILE:
            self.choose(name)
        self.assertEqual(browser.value("document.scripts.length"), 2)
        self.assertEqual(browser.texts("img:not([src$='-thumbnail.png'])"), [])

    def test_names_stay_text_in_json_and_junit(self):
        self.assertEqual([case["name"] for case in self.json["cases"]], [*HOSTILE, "slip"])
        cases = ElementTree.parse(self.root / "junit.xml").iter("testcase")
        self.assertEqual([case.get("name") for case in cases], [*HOSTILE, "slip"])

    def test_no_name_puts_a_file_outside_the_folder(self):
        files = (path for path in self.root.parents[1].rglob("*") if path.is_file())
        outside = [path.name for path in files if self.root / "report" not in path.parents]
        self.assertCountEqual(outside, ["red.png", "blue.png", "suite.toml", "junit.xml"])

    def test_the_device_the_driver_and_the_commands_are_given(self):
        for key in ("device", "driver"):
            self.assertIn(self.json[key], browser.texts("#about")[0])
        self.sees("#accept code", self.json["cases"][0]["accept"])
        self.sees("#accept-all code", self.json["accept"])

    def test_an_updated_case_shows_its_reference_before_and_now(self):
        root = command.scratch(self.addCleanup)
        for name in ("red.png", "blue.png", "suite.toml"):
            shutil.copy(self.root / name, root)
        command.run(root, 0, "test", "suite.toml", "--update", "--case", HOSTILE[0], "--report", "report")
        browser.open(root / "report/index.html")
        self.sees("#verdict", "1 of 1 updated")
        self.sees("#panes b", "before", "now", "difference")
        browser.press("w")
        self.sees_values("(0, 0)", "R0 G0 B200", "R55 G255 B255", "R+55 G+255 B+55")

    def test_an_error_keeps_its_lines_and_has_no_images(self):
        self.choose("slip")
        message = self.json["cases"][-1]["message"]
        self.assertIn("\n", message)
        self.assertEqual(browser.value("document.querySelector('#message').innerText"), message)
        self.sees("#viewer, #numbers, #accept")
