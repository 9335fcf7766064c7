"""Runs `playstate review` and drives its page, for the tests and the benchmarks."""

import re
import subprocess
import sys
from contextlib import contextmanager

from chromium import LAPTOP

_WHEN_IDLE = """async () => {
    while (document.body.ariaBusy !== "false") await new Promise((then) => setTimeout(then, 2));
}"""
_READ = """async (expression) => {
    const modules = ["review", "queue", "desk", "playback"].map((name) => import(`/${name}.js`));
    const scope = Object.assign({}, ...(await Promise.all(modules)));
    return expression.split(".").reduce((value, name) => value?.[name], scope);
}"""


@contextmanager
def served(folder, *options):
    """Yields the server's process, with its `address`."""
    command = [sys.executable, "-m", "playstate", "review", folder, "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8") as server:
        try:
            server.address = re.search(r"http://\S+", server.stdout.readline())[0]
            yield server
        finally:
            server.terminate()


class Tab:
    """Unless it `plays`, the page is asked for reduced motion, and rests on each item at once."""

    def __init__(self, browser, address, plays=False, script=""):
        motion = "no-preference" if plays else "reduce"
        self.page = browser.new_page(viewport=LAPTOP, reduced_motion=motion)
        self.page.add_init_script(script)
        self.errors, self.keys = [], 0
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)
        self.page.evaluate(_WHEN_IDLE)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.keys += len(keys)
        self.page.evaluate(_WHEN_IDLE)
        assert not self.errors

    def go_to(self, period, time):
        self.page.evaluate(
            """(hash) => {
                history.replaceState(null, "", hash);
                dispatchEvent(new Event("hashchange"));
            }""",
            f"#{period}:{time}",
        )
        self.page.evaluate(_WHEN_IDLE)

    def read(self, expression):
        """A value from the page's modules, such as `queue.selected`."""
        return self.page.evaluate(_READ, expression)

    @property
    def selected(self):
        return self.read("queue.selected")

    def text(self, selector):
        return self.page.inner_text(selector)

    def key_of_player(self, column):
        """While the page asks who it was."""
        return self.text(f'button[data-column="{column}"] kbd')
