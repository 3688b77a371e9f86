"""Drives a headless Chromium over its debugging pipe, with real mouse, key and touch events."""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
).split()
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self, folder):
        theirs_in, self.out = os.pipe()
        self.into, theirs_out = os.pipe()

        def take_pipes():
            for number, own in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (theirs_in, theirs_out)], 3):
                os.dup2(own, number)

        flags = [*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile"]
        self.process = subprocess.Popen(
            [CHROMIUM, *flags, *["--no-sandbox"] * (os.geteuid() == 0)],
            preexec_fn=take_pipes,
            close_fds=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread, self.count, self.session, self.events = b"", 0, None, []
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder), eventsEnabled=True)
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.send("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in "Page", "Runtime", "Log":
            self.send(domain + ".enable")

    def close(self):
        self.session = None
        self.send("Browser.close")
        self.process.wait(60)
        os.close(self.out)
        os.close(self.into)

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.into, 1 << 20) if select.select([self.into], [], [], 120)[0] else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def wait_for(self, is_it, since):
        while not (found := [event for event in self.events[since:] if is_it(event)]):
            self.receive()
        return found[0]

    def send(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params}
        os.write(
            self.out, json.dumps({**message, "sessionId": self.session} if self.session else message).encode() + b"\0"
        )
        return self.wait_for(lambda event: event.get("id") == self.count, len(self.events))["result"]

    def open(self, path, width=1200, height=900, script=True, **media):
        """A width under 500 is a phone's. `media` are CSS media features, such as forced_colors."""
        phone = width < 500
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=phone)
        self.send("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.send("Emulation.setScriptExecutionDisabled", value=not script)
        features = [{"name": name.replace("_", "-"), "value": value} for name, value in media.items()]
        self.send("Emulation.setEmulatedMedia", features=features)
        since = len(self.events)
        self.send("Page.navigate", url=path.as_uri())
        self.wait_for(lambda event: event.get("method") == "Page.loadEventFired", since)

    def faults(self):
        return [event for event in self.events if event.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded")]

    def value(self, expression):
        return self.send("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")

    def place(self, selector, text="", x=0.5, y=0.5):
        """Brings the first such element that holds the text into view, and gives a point in it."""
        box = self.value(
            f"(() => {{ const e = [...document.querySelectorAll({json.dumps(selector)})]"
            f".find((e) => e.textContent.includes({json.dumps(text)}));"
            "e.scrollIntoView({block: 'nearest'}); return e.getBoundingClientRect().toJSON(); })()"
        )
        return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}

    def mouse(self, kind, point, **more):
        self.send("Input.dispatchMouseEvent", type="mouse" + kind, **point, **more)

    def drag(self, start, end, **more):
        more = {"button": "left", "clickCount": 1, **more}
        self.mouse("Pressed", start, **more)
        self.mouse("Moved", end, button="left")
        self.mouse("Released", end, **more)

    def click(self, selector, text="", **more):
        point = self.place(selector, text)
        self.drag(point, point, **more)

    def touch(self, *points):
        for i, point in enumerate(points):
            self.send("Input.dispatchTouchEvent", type="touchMove" if i else "touchStart", touchPoints=[point])
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def keys(self, *keys):
        for key in keys:
            text = {"text": "\r" if key == "Enter" else key} if key == "Enter" or len(key) == 1 else {}
            for kind in "keyDown", "keyUp":
                self.send(
                    "Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES.get(key, 0), **text
                )

    def download(self, selector, text):
        since = len(self.events)
        self.click(selector, text)
        self.wait_for(
            lambda e: e.get("method") == "Browser.downloadProgress" and e["params"]["state"] == "completed", since
        )

    def picture(self, whole=False):
        return base64.b64decode(self.send("Page.captureScreenshot", captureBeyondViewport=whole)["data"])
