"""A tab of Debian's Firefox, over WebDriver BiDi. Playwright drives only its own build, or one newer than Debian's."""

import asyncio
import json
import re
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from tornado.websocket import websocket_connect

OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
SECONDS = 120  # a backstop, so that a browser that hangs fails its test


class Tab:
    """The few methods of Playwright's `Page` that the tests need in both browsers."""

    def __init__(self, runner, address):
        async def connect():
            return await websocket_connect(f"{address}/session", max_message_size=2**27)

        self.runner, self.socket, self.sent = runner, runner.run(connect()), 0
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        async def exchange():
            self.sent += 1
            await self.socket.write_message(json.dumps({"id": self.sent, "method": method, "params": params}))
            return json.loads(await self.socket.read_message())  # no event is subscribed to

        reply = self.runner.run(asyncio.wait_for(exchange(), SECONDS))
        assert (reply["id"], reply["type"]) == (self.sent, "success"), reply
        return reply["result"]

    async def close(self):
        """In the tab's own loop, since a test that ran notebooks has left the thread with none."""
        self.socket.close()

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, function):
        expression = f"Promise.resolve(({function})()).then(value => JSON.stringify(value ?? null))"
        reply = self.send("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def screenshot(self):
        return b64decode(self.send("browsingContext.captureScreenshot", context=self.context)["data"])


@contextmanager
def opened(program):
    """Start Firefox with a new profile, and give its tab."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile, asyncio.Runner() as runner:
        preferences = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in OFFLINE.items())
        Path(profile, "user.js").write_text("".join(preferences))
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as browser:
            try:
                address = next(found[0] for line in browser.stderr if (found := re.search(r"ws://\S+", line)))
                Thread(target=browser.stderr.read, daemon=True).start()  # lest a full pipe stop it
                tab = Tab(runner, address)
                yield tab
                runner.run(tab.close())
            finally:
                browser.terminate()
