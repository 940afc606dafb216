"""Opens reports in headless Chromium, with the network off."""

import contextlib
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"width": 360, "height": 640}
# Every figure that the browser has broken over two lines.
WRAPPED = """() => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), wrapped = [];
  while (walker.nextNode()) {
    for (const found of walker.currentNode.data.matchAll(/(R\\$\\s)?(?<![\\w-])\\d[\\d,.]*\\d%?(?![\\w-])/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, found.index);
      range.setEnd(walker.currentNode, found.index + found[0].length);
      if (new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size > 1) wrapped.push(found[0]);
    }
  }
  return wrapped;
}"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")


@contextlib.contextmanager
def chromium():
    path, flags = program("chromium", "chromium-browser", "google-chrome"), ["--disable-gpu", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*flags, "--disable-background-networking"])


@contextlib.contextmanager
def opened(browser, report, *, scripts=True, now=None, **options):
    """The drawn page. It must raise no error, and ask for nothing else."""
    with browser.new_context(offline=True, java_script_enabled=scripts, **options) as context:
        page, faults, address = context.new_page(), [], report.as_uri()
        page.set_default_timeout(120_000)
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith((address, "blob:")) or faults.append(request.url))
        if now:
            page.clock.set_system_time(now)
        page.goto(address)
        if scripts:
            page.wait_for_selector("html.drawn")
        yield page
        assert faults == []


def printed(page):
    """The text that a printer would put on A4 paper, with no white space."""
    done = subprocess.run([program("pdftotext"), "-raw", "-", "-"], input=page.pdf(format="A4"), capture_output=True)
    return "".join(done.stdout.decode().split())
