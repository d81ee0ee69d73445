"""Drives a headless Chromium through the DevTools protocol, over pipes."""

import base64
import fcntl
import json
import os
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pictures

PATIENCE = 60
KEY_CODES = {
    "Enter": 13,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}


def find_chromium() -> str | None:
    """Not a snap, such as Ubuntu's, which cannot read the tests' temporary files."""
    for name in ("chromium", "google-chrome"):
        path = shutil.which(name)
        if path and not path.startswith("/snap/"):
            return path
    return None


class Browser:
    """One tab. `complaints` collects dialogs, exceptions and console messages; `requests` what it loads."""

    def __init__(self, program: str, profile: Path):
        their_input, self._output = os.pipe()
        self._input, their_output = os.pipe()

        def give_pipes() -> None:
            spares = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (their_input, their_output)]
            for number, spare in enumerate(spares, 3):
                os.dup2(spare, number)

        # The sandbox does not start as root or in most containers. No host name resolves.
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"]
        flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--remote-debugging-pipe", "--force-color-profile=srgb", f"--user-data-dir={profile}"]
        self._process = subprocess.Popen(
            [program, *flags, "about:blank"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=give_pipes,
            close_fds=False,
            start_new_session=True,
        )
        os.close(their_input)
        os.close(their_output)
        self._unread = b""
        self._count = 0
        self._session = {}
        self.complaints = []
        self.requests = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1280, 800)

    def close(self) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        os.close(self._input)
        os.close(self._output)

    def call(self, method: str, **params):
        wanted = self._send(method, params)
        while (message := self._receive()).get("id") != wanted:
            self._note(message.get("method"), message.get("params"))
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def _send(self, method: str, params: dict) -> int:
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        os.write(self._output, json.dumps(message).encode() + b"\0")
        return self._count

    def _receive(self) -> dict:
        while b"\0" not in self._unread:
            if not select.select([self._input], [], [], PATIENCE)[0]:
                raise TimeoutError(f"Chromium said nothing for {PATIENCE} s")
            if not (more := os.read(self._input, 1 << 20)):
                raise RuntimeError("Chromium ended; see whether 'chromium --headless' starts")
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def _note(self, event: str | None, params: dict) -> None:
        if event == "Network.requestWillBeSent":
            self.requests.append(params["request"]["url"])
        elif event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.complaints.append(params)
        elif event == "Page.javascriptDialogOpening":
            self.complaints.append(params)
            self._send("Page.handleJavaScriptDialog", {"accept": False})

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        self.call("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size)

    def open(self, page: Path) -> None:
        self.value("window.isOld = true")
        self.requests.clear()
        self.call("Page.navigate", url=page.as_uri())
        self.until(lambda: self.value("!window.isOld && document.readyState"), "complete")

    def value(self, script: str):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def until(self, look, expected) -> None:
        deadline = time.monotonic() + PATIENCE / 3
        while (seen := look()) != expected:
            if time.monotonic() > deadline:
                raise AssertionError(f"the page shows {seen!r}, not {expected!r}")
            time.sleep(0.02)

    def texts(self, selector: str) -> list[str]:
        """Of the matching elements that are displayed."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(
            f"{nodes}.filter((node) => !node.closest('[hidden]')).map((node) => node.textContent)"
        )

    def place(self, selector: str, across: float = 0.5) -> tuple[float, float]:
        box = self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        return box["x"] + across * box["width"], box["y"] + box["height"] / 2

    def mouse(self, kind: str, place: tuple[float, float], **more) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=place[0], y=place[1], **more)

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.mouse("Pressed", start, button="left", clickCount=1)
        if end != start:
            self.mouse("Moved", end, button="left", buttons=1)
        self.mouse("Released", end, button="left", clickCount=1)

    def click(self, selector: str) -> None:
        place = self.place(selector)
        self.drag(place, place)

    def press(self, *keys: str) -> None:
        for key in keys:
            more = {"windowsVirtualKeyCode": KEY_CODES[key]} if key in KEY_CODES else {"text": key}
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **more)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self, **options) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot", **options)["data"])

    def colour(self, place: tuple[float, float]) -> tuple[int, ...]:
        """What is on the screen there."""
        clip = {"x": int(place[0]), "y": int(place[1]), "width": 1, "height": 1, "scale": 1}
        return pictures.first_colour(self.screenshot(clip=clip))
