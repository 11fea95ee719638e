"""A real server on loopback, and a browser's ways around the app."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM = os.environ.get("MIXLDA_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = int(os.environ.get("MIXLDA_PATIENCE_MS", 90_000))
expect.set_options(timeout=PATIENCE)


class Server:
    """`mixlda` on a free port, with its projects in `folder`."""

    def __init__(self, folder, *arguments, root=ROOT):
        self.folder, self.log = Path(folder), Path(folder) / "server.log"
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "mixlda_ui", "--port", "0", "--no-browser", *map(str, arguments)]
        with self.log.open("w") as log:
            settings = {**os.environ, "MIXLDA_DATA": str(folder), "PYTHONIOENCODING": "utf-8"}
            self.process = subprocess.Popen(command, cwd=root, env=settings, stdout=log, stderr=log)
        while "Ctrl+C" not in (said := self.said()):
            assert self.process.poll() is None, said
            time.sleep(0.1)
        self.url = re.search(r"http://\S+/", said)[0]
        self.code = (re.findall(r"Access code: (\S+)", said) or [""])[0]

    def said(self):
        return self.log.read_text(encoding="utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()


class Visitor:
    """A browser with cookies of its own. `requests` has every address that it asked for."""

    def __init__(self, browser, url, size=(1366, 900), **options):
        self.url, self.requests = url, []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()

    def open(self, path=""):
        self.page.goto(self.url + path)
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        self.rest()

    def rest(self):
        """Wait until the page has been drawn."""
        self.page.wait_for_timeout(300)
        self.page.wait_for_selector('[data-test-script-state="notRunning"]')

    def go(self, name):
        if name in ("Stream", "Projects"):
            self.page.locator("header").get_by_text("More", exact=True).filter(visible=True).first.click()
        links = self.page.locator("[data-testid=stTopNavLink], [data-testid=stTopNavDropdownLink]")
        links.filter(has_text=name, visible=True).first.click()
        expect(self.page).to_have_title(re.compile(f"^{name}.* · MixLDA"))
        self.rest()

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(rf"(^| ){re.escape(name)}$")).first

    def click(self, name):
        self.button(name).click()
        self.rest()

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        self.rest()

    def unfold(self, text):
        self.page.locator("summary", has_text=text).click()
        self.rest()

    def type(self, label, value):
        field = self.page.locator("input, textarea").and_(self.page.get_by_label(label, exact=True))
        field.fill(str(value))
        field.blur()
        self.rest()

    def _open_list(self, label, exact):
        box = self.page.get_by_role("combobox", name=label, exact=exact).first
        box.scroll_into_view_if_needed()
        self.rest()  # Scrolling closes an open list.
        box.click()

    def choose(self, label, option, exact=False):
        self._open_list(label, exact)
        self.page.get_by_role("option", name=option, exact=exact).first.click()
        self.page.keyboard.press("Escape")
        self.rest()

    def options(self, label):
        self._open_list(label, exact=True)
        self.rest()
        titles = self.page.get_by_role("option").all_inner_texts()
        self.page.keyboard.press("Escape")
        return [title.strip() for title in titles]

    def add_to(self, label, option):
        """Add an option to the last multiselect of this label, and leave open any popover that it is in."""
        box = self.page.get_by_role("combobox", name=label).last
        box.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.rest()
        if box.get_attribute("aria-expanded") == "true" or self.page.get_by_role("listbox").count():
            self.page.keyboard.press("Tab")
        self.rest()

    def close_popover(self):
        self.page.get_by_role("heading", level=1, include_hidden=True).click(force=True)
        expect(self.page.locator("[data-testid=stPopoverBody]")).to_have_count(0)
        self.rest()

    def tick(self, label):
        self.page.locator("[data-testid=stCheckbox]").get_by_text(label, exact=True).click()
        self.rest()

    def pick(self, option):
        """Click one of a row of options."""
        self.page.locator("[data-testid=stButtonGroup]").get_by_text(option, exact=True).click()
        self.rest()

    def remove(self, source):
        row = self.page.locator(".st-key-source-list [data-testid=stHorizontalBlock]", has_text=source)
        row.get_by_role("button").click()
        self.rest()

    def upload_folder(self, folder):
        self.page.locator("input[type=file][webkitdirectory]").set_input_files(folder)
        self.rest()

    def upload(self, name, data, place=0):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.locator("input[type=file]").nth(place).set_input_files(file)
        self.rest()

    def download(self, name):
        with self.page.expect_download() as coming:
            self.button(name).click()
        return Path(coming.value.path()).read_bytes()

    def table(self, name):
        return list(csv.DictReader(io.StringIO(self.download(name).decode("utf-8-sig"))))

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def plot(self, name):
        found = self.page.locator(f'.plot[data-name="{name}"]')
        expect(found.locator(".main-svg").first).to_be_visible()
        return found

    def find_own_topics(self):
        self.page.get_by_role("button", name=re.compile(r"Find \d+ topics")).click()
        self.sees("Each card has")
        self.rest()

    def find_topics(self, sample):
        self.choose("Sample", sample)
        self.click("Find topics in this sample")
        self.sees("Each card has")
