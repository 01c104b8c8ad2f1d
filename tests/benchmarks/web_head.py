"""The head for phones in Chromium, at a phone's size and by touch.

python -m tests.benchmarks.web_head [PHOTO [FOLDER]]. The screenshots are left in FOLDER.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from symgui.api.fitter import fit_photo
from symgui.io.samples import sample_portrait

PHONE = {"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": True}


class Browser:
    """Spoken to through a pair of pipes, in the DevTools protocol."""

    def __init__(self, profile):
        (theirs, self._commands), (self._answers, answering) = os.pipe(), os.pipe()
        self.events, self._unread, self._session = [], b"", {}
        flags = (
            "--headless --remote-debugging-pipe --disable-background-networking --enable-unsafe-swiftshader"
        )
        flags += " --no-sandbox" * (os.geteuid() == 0)  # Chromium will not start as root without it.
        self.process = subprocess.Popen(
            ["bash", "-c", f'exec chromium {flags} --user-data-dir="$0" 3<&0 4>&1 >/dev/null', profile],
            stdin=theirs, stdout=answering, stderr=subprocess.DEVNULL,
        )  # fmt: skip
        os.close(theirs), os.close(answering)
        target = self.ask("Target.createTarget", url="about:blank")
        self._session = self.ask("Target.attachToTarget", **target, flatten=True)

    def ask(self, method, **params):
        os.write(
            self._commands,
            json.dumps({"id": 1, "method": method, "params": params, **self._session}).encode() + b"\0",
        )
        while True:
            while b"\0" not in self._unread:
                chunk = os.read(self._answers, 1 << 20)
                assert chunk, "Chromium has gone"
                self._unread += chunk
            text, self._unread = self._unread.split(b"\0", 1)
            if "id" in (message := json.loads(text)):
                return message["result"]
            self.events.append(message)

    def value(self, expression):
        return self.ask("Runtime.evaluate", expression=expression)["result"].get("value")

    def touch(self, *moments):
        """Each moment is the places of all the fingers."""
        for kind, places in [("Start", moments[0]), *(("Move", each) for each in moments[1:]), ("End", [])]:
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            self.ask("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points)

    def screenshot(self, path):
        time.sleep(1)
        path.write_bytes(base64.b64decode(self.ask("Page.captureScreenshot")["data"]))
        return cv2.imread(str(path)).astype(int)


def check(browser, page):
    for domain in ("Network", "Log", "Runtime"):
        browser.ask(f"{domain}.enable")
    browser.ask("Emulation.setDeviceMetricsOverride", **PHONE)
    browser.ask("Emulation.setTouchEmulationEnabled", enabled=True)
    browser.ask(
        "Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "reduce"}]
    )
    browser.ask("Page.navigate", url=page.as_uri())
    deadline = time.monotonic() + 60
    while browser.value("document.querySelector('canvas')?.hidden") is not False:
        assert time.monotonic() < deadline, browser.events
        time.sleep(0.3)
    before = browser.screenshot(page.with_name("open.png"))
    gestures = {
        "tap": ([[(195, 400)]], "view.smiling"),
        "drag": ([[(x, 400)] for x in (150, 170, 190, 220)], "view.yaw > 30 && view.smiling"),
        "pinch": ([[(195 - x, 400), (195 + x, 400)] for x in (40, 50, 60)], "view.zoom > 1.3"),
    }
    for name, (moments, expected) in gestures.items():
        browser.touch(*moments)
        after = browser.screenshot(page.with_name(f"{name}.png"))
        changed = (np.abs(after - before).max(axis=2) > 10).mean()
        print(f"{name}: {changed:.1%} of the screen changed")
        assert browser.value(expected) and changed > 0.001
        before = after
    assert browser.value("scrollX + scrollY == 0 && visualViewport.scale == 1")
    fetched = [
        each["params"]["request"]["url"]
        for each in browser.events
        if each["method"] == "Network.requestWillBeSent"
    ]
    assert [url for url in fetched if not url.startswith("data:")] == [page.as_uri()]
    assert not [each for each in browser.events if each["method"] == "Runtime.exceptionThrown"]
    print(f"{page.stat().st_size / 1e6:.1f} MB, and nothing else was fetched")


def main(photo=None, folder=None):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (page,) = fit_photo(photo or sample_portrait()).export(
            Path(folder or scratch).resolve() / "webhead.html", replace=True
        )
        browser = Browser(scratch)
        try:
            check(browser, page)
        finally:
            browser.process.terminate()
            browser.process.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
