"""The main job in an ordinary Firefox. Playwright drives only its own build, so this uses Mozilla's Marionette."""

import shutil

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from mixlda_ui.shell import PAGES
from tests.browser.driving import PATIENCE, ROOT

#: Without names or a proxy, Firefox reaches nothing but the address that it is given.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}


class Firefox:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def until(self, attempt):
        passing = (errors.NoSuchElementException, errors.StaleElementException, errors.ElementNotInteractableException)
        return Wait(self.driver, PATIENCE / 1000, ignored_exceptions=passing).until(lambda _: attempt())

    def find(self, path):
        return self.until(lambda: self.driver.find_element(By.XPATH, path))

    def sees(self, text):
        self.find(f"//*[@data-test-script-state='notRunning']//*[contains(text(), '{text}')]")

    def click(self, text):
        self.find("//*[@data-test-script-state='notRunning']")
        path = f"//*[self::button or @role='tab'][descendant-or-self::*[text()='{text}']]"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True)

    def download(self, text, pattern):
        self.click(text)
        return self.until(lambda: b"".join(path.read_bytes() for path in self.folder.glob(pattern)))


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.fail("install Firefox")
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    log = str(tmp_path / "firefox.log")
    driver = Marionette(port=0, app="fxdesktop", bin=program, headless=True, prefs=OFFLINE | saving, gecko_log=log)
    driver.start_session()
    driver.set_window_rect(width=1366, height=1000)
    yield Firefox(driver, tmp_path)
    driver.cleanup()
    driver.instance.profile.cleanup()


def test_from_a_file_to_labelled_topics_and_their_exports(firefox, server):
    firefox.driver.navigate(server.url)
    firefox.find("//input[@type='file']").send_keys(str(ROOT / "sample_data" / "teaching.csv"))
    firefox.sees("Find 4 topics")
    firefox.driver.navigate(server.url + "train")
    firefox.click("One sweep")
    firefox.sees("Paused. Sweep 1 of")
    firefox.driver.refresh()
    firefox.click("Continue")
    firefox.sees("Read the topics")
    firefox.find("//*[@data-name='coherence']//*[@class='js-line']")
    assert firefox.download("PNG", "*.png").startswith(b"\x89PNG") and b"<svg" in firefox.download("SVG", "*.svg")
    firefox.driver.navigate(server.url + "topics")
    firefox.click("One topic")
    firefox.find("//input[@aria-label='Your label']").send_keys("Größe", Keys.ENTER)
    firefox.find("//input[contains(@value, 'Größe')][@role='combobox']")
    for page in PAGES[1:]:
        firefox.driver.navigate(server.url + page.lower())
        firefox.find(f"//*[@data-test-script-state='notRunning']//h1[contains(., '{page}')]")
        assert not any(each.text for each in firefox.driver.find_elements(By.CSS_SELECTOR, "[role=alert]")), page
    firefox.driver.navigate(server.url + "export")
    assert "1,Größe," in firefox.download("topics.csv", "topics.csv").decode()
    assert "Traceback" not in server.said()
