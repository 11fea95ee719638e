"""A seeded user who wanders through the app, and checks after each action that it keeps and shows what it was given.

The walker knows only what it did and what it sees. It has three checks:

- No page shows a traceback.
- Each control and sentence about something that it gave agrees with what it gave.
- A page that is drawn afresh, by a reload or a return, shows in every control what it showed before. A fresh page has
  only the state to go by, so a control that had drifted from the state differs.
"""

import random
import re
import time
from dataclasses import dataclass, field

from tests.browser import trials
from tests.browser.driving import PATIENCE

PAGES = ("Corpus", "Train", "Topics", "Read", "Groups", "Trends", "Compare", "Export", "Stream", "Projects")
COLUMNS = {"offence": tuple(trials.WORDS), "verdict": trials.VERDICTS}
#: Controls that the walker sets by name, or that start work or change the corpus or the project.
NOT_AT_RANDOM = re.compile(
    "^(Topics?|Seed|Embeddings|Thinning|One work is|These belong|Hide it|Filter by|Values|Fewest)"
)
KINDS = "Selectbox MultiSelect TextInput TextArea NumberInput Checkbox Radio Slider"
LOOK = """(kinds) => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const controls = shown(kinds.split(" ").map((kind) => `[data-testid=st${kind}]`).join()).map((box) => {
    const kind = box.dataset.testid.slice(2);
    const inputs = [...box.querySelectorAll("input, textarea")];
    const label = box.querySelector("[data-testid=stWidgetLabel]")?.textContent ?? inputs[0].ariaLabel;
    const values = kind === "MultiSelect"
      ? [...box.querySelectorAll("[data-tag]")].map((tag) => tag.textContent)
      : inputs.map((input) => (/checkbox|radio/.test(input.type) ? String(input.checked) : input.value));
    return { kind, label: label.trim(), value: values.join(", "), enabled: !inputs[0].disabled };
  });
  return {
    controls,
    text: document.body.innerText,
    failed: shown("[data-testid=stException]").length > 0,
    tab: shown("[role=tab][aria-selected=true]")[0]?.innerText.trim() ?? "",
    busy: shown("[data-testid=stSkeleton], [data-testid=stProgress], [data-stale=true]").length > 0
      || shown("details").some((fold) => fold.getAnimations().length > 0)
      || shown("details[open] > [inert]").length > 0
      || !document.querySelector("[data-test-script-state=notRunning][data-test-connection-state=CONNECTED] h1"),
  };
}"""


@dataclass
class Given:
    """What the walker has given about the present corpus. `files` has the number of documents in each."""

    files: dict = field(default_factory=dict)
    is_sample: bool = False
    has_sheet: bool = False
    stop_words: list = field(default_factory=list)
    topics: str = ""
    themes: list = field(default_factory=list)
    has_model: bool = False
    labels: list = field(default_factory=list)


@dataclass
class Tab:
    """One browser tab: the page that it is on, and its own subset."""

    page: object
    place: str = "Corpus"
    subset: dict = field(default_factory=dict)


class Walker:
    def __init__(self, user, seed, folder):
        self.user = user
        self.random = random.Random(seed)
        # Choices among what a page offers are drawn apart, so that a new control does not change a seed's errands.
        self.whim = random.Random(seed)
        self.folder = folder
        self.given = Given()
        self.tabs = [Tab(user.page)]
        self.log = []
        self.made = 0

    @property
    def tab(self):
        return self.tabs[0]

    def walk(self, actions):
        """Take at least so many actions. An errand is a few of them."""
        self.user.open("?topics=3&sweeps=20")
        self.load_trials()
        while len(self.log) < actions:
            errands = self.errands()
            self.random.choices(list(errands), errands.values())[0]()

    def errands(self):
        """What the walker might do next, with its weight."""
        always = {self.visit: 3, self.change_tab: 4, self.fiddle: 5, self.reload: 2, self.leave_and_return: 2}
        always |= {self.use_other_tab: 1, self.stop_word: 1, self.set_topics: 1}
        if self.given.is_sample:
            return always | {self.start_afresh: 4}
        always |= {self.add_file: 1, self.add_folder: 0.5, self.add_or_remove_sheet: 1, self.remove_file: 0.5}
        always |= {self.seed_theme: 1, self.load_sample: 0.4, self.start_afresh: 0.2}
        if not self.given.has_model:
            return always | {self.fit: 30}
        return always | {self.filter: 5, self.look_at_subset: 5, self.clear_subset: 1, self.label: 1, self.fit: 0.3}

    # Checks

    def look(self):
        return self.user.page.evaluate(LOOK, KINDS)

    def until(self, problems):
        """Wait for a page at rest in which `problems` finds none, and return it. One that stays wrong fails."""
        began = last_busy = time.monotonic()
        while True:
            seen = self.look()
            now = time.monotonic()
            last_busy = now if seen["busy"] else last_busy
            found = ["the page is busy"] if seen["busy"] else list(problems(seen))
            if not found:
                return seen
            if seen["failed"] or now - last_busy > PATIENCE / 6000 or now - began > PATIENCE / 500:
                self.user.page.screenshot(path=self.folder / "failure.png")
                raise AssertionError(f"{found} after action {len(self.log)}, in {self.folder}: {self.log[-25:]}")
            self.user.page.wait_for_timeout(100)

    def problems(self, seen):
        if seen["failed"]:
            yield "a traceback"
        for label, wanted in self.wanted_controls().items():
            values = [each["value"] for each in seen["controls"] if each["label"] == label]
            if values and values != wanted:
                yield f"“{label}” shows {values}, not {wanted}"
        for sentence, is_wanted in self.wanted_sentences(seen).items():
            if (sentence in " ".join(seen["text"].split())) != is_wanted:
                yield f"“{sentence}” is {'missing' if is_wanted else 'still there'}"

    def wanted_controls(self):
        given = self.given
        subset = self.tab.subset
        wanted = {"More words to stop": [", ".join(given.stop_words)], "Filter by": [", ".join(subset)]}
        wanted["Values"] = list(subset.values())
        if given.topics and self.tab.place in ("Train", "Compare"):
            wanted["Topics"] = [given.topics]
        for number, name in enumerate([*given.themes, None], 1):
            wanted[f"Name of theme {number}"] = [name]
        return wanted

    def wanted_sentences(self, seen):
        given = self.given
        place = self.tab.place
        wanted = {}
        if place == "Corpus" and given.files:
            wanted[f"Documents {sum(given.files.values())} Passages"] = True
            if "Start afresh" in seen["text"]:
                wanted["judges.csv · metadata sheet"] = given.has_sheet
        if place == "Train":
            wanted[f"Remove theme {len(given.themes) or 1}"] = bool(given.themes)
        if place in ("Topics", "Groups", "Trends"):
            wanted["There are no topics yet"] = not given.has_model
        if place == "Topics" and seen["tab"] == "All topics":
            wanted |= dict.fromkeys(given.labels, True)
        if given.has_model and (place == "Trends" or seen["tab"] == "What sets a group apart"):
            conditions = "; ".join(f"{column} is {value}" for column, value in self.tab.subset.items() if value)
            wanted[f"(subset: {conditions})" if conditions else "(subset:"] = bool(conditions)
        return wanted

    def do(self, action, *arguments):
        """Take one action, and check the page that it leads to."""
        self.log.append(" ".join(map(str, (action.__name__, *arguments)))[:60])
        action(*arguments)
        return self.until(self.problems)

    def expect_same(self, before):
        def differences(seen):
            if (seen["tab"], seen["controls"]) != (before["tab"], before["controls"]):
                lost = [each for each in before["controls"] if each not in seen["controls"]]
                new = [each for each in seen["controls"] if each not in before["controls"]]
                yield f"drawn afresh, {before['tab']} {lost} became {seen['tab']} {new}"

        self.until(differences)

    def folded(self):
        """Close what is unfolded, which a fresh page would not show, and return the page."""
        for summary in self.user.page.locator("details[open] > summary").filter(visible=True).all()[::-1]:
            if "Add or remove texts" in summary.inner_text() and (self.given.files or self.given.is_sample):
                summary.click()
                self.user.page.wait_for_timeout(700)
        return self.until(self.problems)

    # Moving about

    def go(self, place, tab=None):
        seen = self.look()
        if place != self.tab.place:
            self.tab.place = place
            seen = self.do(self.user.go, place)
        if tab and tab != seen["tab"]:
            self.do(self.user.tab, tab)

    def unfold(self, text):
        if not self.user.page.locator("details[open] > summary", has_text=text).count():
            self.do(self.user.unfold, text)

    def visit(self):
        self.go(self.random.choice(PAGES))

    def change_tab(self):
        if titles := self.user.page.get_by_role("tab").filter(visible=True).all_inner_texts():
            self.go(self.tab.place, self.whim.choice(titles).strip())

    def reload(self):
        before = self.folded()
        self.do(self.user.page.reload)
        self.expect_same(before)

    def leave_and_return(self):
        before = self.folded()
        here = self.tab.place
        self.go(self.random.choice([page for page in PAGES if page != here]))
        self.go(here)
        self.expect_same(before)

    def use_other_tab(self):
        """A new tab starts as a copy. An old one is as it was left until its next click."""
        if len(self.tabs) == 1:
            self.tabs.insert(0, Tab(self.user.context.new_page(), subset=dict(self.tab.subset)))
            self.user.page = self.tab.page
            self.do(self.user.open)
        else:
            self.tabs.reverse()
            self.user.page = self.tab.page
            self.user.page.bring_to_front()
            self.go(self.random.choice([page for page in PAGES if page != self.tab.place]))

    def fiddle(self):
        """Change any control that is about what is shown, and see that the change holds."""
        if self.tab.place in ("Corpus", "Train", "Projects"):
            self.go(self.random.choice(["Topics", "Read", "Groups", "Trends", "Compare", "Stream"]))
        controls = self.look()["controls"]
        labels = [each["label"] for each in controls]
        offered = [
            each
            for each in controls
            if each["kind"] in ("Selectbox", "Checkbox")
            and each["enabled"]
            and labels.count(each["label"]) == 1
            and not NOT_AT_RANDOM.match(each["label"])
        ]
        if not offered:
            return self.change_tab()
        control = self.whim.choice(offered)
        label = control["label"]
        if control["kind"] == "Checkbox":
            wanted = "false" if control["value"] == "true" else "true"
            self.do(self.user.tick, label)
        else:
            options = [each for each in self.user.options(label) if each != control["value"]]
            if not options:
                return None
            wanted = self.whim.choice(options)
            self.do(self.user.choose, label, wanted, True)

        def not_taken(seen):
            # A choice of None is shown as the placeholder.
            return [each for each in seen["controls"] if each["label"] == label and each["value"] not in (wanted, "")]

        return self.until(not_taken)

    # The corpus

    def new_name(self, stem):
        self.made += 1
        return f"{stem}{self.made}"

    def sources(self, way=None):
        self.go("Corpus")
        self.unfold("Add or remove texts")
        if way:
            self.do(self.user.pick, way)

    def other_corpus(self, given):
        self.given = given
        for tab in self.tabs:
            tab.subset = {}

    def load_trials(self):
        self.given.files["trials.csv"] = trials.COUNT
        self.do(self.user.upload, "trials.csv", trials.trials_csv())

    def add_file(self):
        if len(self.given.files) < 5:
            self.sources("Files or a zip")
            name = self.new_name("letter") + ".txt"
            self.given.files[name] = 1
            self.do(self.user.upload, name, trials.trial_text(100 + self.made).encode())

    def add_folder(self):
        if len(self.given.files) < 5:
            self.sources("A folder")
            folder = self.folder / self.new_name("folder")
            folder.mkdir()
            for number in range(2):
                (folder / f"page-{'ab'[number]}.txt").write_text(trials.trial_text(1000 * self.made + number))
            self.given.files[folder.name] = 2
            self.do(self.user.upload_folder, folder)

    def add_or_remove_sheet(self):
        self.sources("A metadata sheet")
        self.given.has_sheet = not self.given.has_sheet
        if self.given.has_sheet:
            self.do(self.user.upload, "judges.csv", trials.judges_csv())
        else:
            self.do(self.user.remove, "judges.csv")

    def remove_file(self):
        if names := [name for name in self.given.files if name != "trials.csv"]:
            self.sources()
            name = self.random.choice(names)
            del self.given.files[name]
            self.do(self.user.remove, name)

    def stop_word(self):
        unused = [word for word in ("lantern", "seal", "gate", "dog", "ink") if word not in self.given.stop_words]
        if unused:
            self.go("Corpus", "Words")
            self.given.stop_words.append(self.random.choice(unused))
            self.do(self.user.type, "More words to stop", ", ".join(self.given.stop_words))

    def load_sample(self):
        self.sources()
        self.do(self.user.choose, "Sample", "town")
        self.other_corpus(Given(is_sample=True))
        self.do(self.user.click, "Only load it")
        self.until(lambda seen: [] if "Before this you had" in seen["text"] else ["the sample is not loaded"])

    def start_afresh(self):
        self.sources()
        self.other_corpus(Given())
        self.do(self.user.click, "Start afresh")
        self.sources("Files or a zip")
        self.load_trials()

    # The model

    def set_topics(self):
        self.go("Train")
        self.given.topics = str(self.random.randint(3, 5))
        self.do(self.user.type, "Topics", self.given.topics)

    def seed_theme(self):
        if len(self.given.themes) == 2:
            return
        self.go("Train")
        self.unfold("Seed a theme")
        name = self.new_name("Theme ")
        fields = [("New theme", name), ("Its words", ("sheep, farmer", "bank, cheque")[len(self.given.themes)])]
        self.random.shuffle(fields)
        self.do(self.user.type, *fields[0])
        self.given.themes.append(name)
        self.do(self.user.type, *fields[1])

    def fit(self):
        """A label whose topic does not come back waits under another heading, so labels are checked no further."""
        self.go("Corpus")
        self.given.has_model = True
        self.given.labels = []
        self.tab.place = "Topics"
        self.do(self.user.find_own_topics)

    def label(self):
        self.go("Topics", "One topic")
        self.given.labels = [self.new_name("Label ")]
        self.do(self.user.type, "Your label", self.given.labels[0])
        self.go("Topics", "All topics")

    # The subset

    def open_subset(self, lingers=False):
        """A walker who `lingers` has the page drawn once more while the popover is still closed."""
        self.go(*self.random.choice([("Groups", "What sets a group apart"), ("Trends", None)]))
        if lingers:
            self.fiddle()
        self.do(self.user.click, "Subset")
        self.until(lambda seen: [] if "Filter by" in seen["text"] else ["the popover is not open"])
        self.until(self.problems)

    def filter(self):
        if columns := [column for column in COLUMNS if column not in self.tab.subset]:
            self.open_subset()
            column = self.random.choice(columns)
            self.tab.subset[column] = ""
            self.do(self.user.add_to, "Filter by", column)
            self.tab.subset[column] = self.random.choice(COLUMNS[column])
            self.do(self.user.add_to, "Values", self.tab.subset[column])
            self.do(self.user.close_popover)

    def look_at_subset(self):
        self.go("Groups", "Metadata")
        self.open_subset(lingers=True)
        self.do(self.user.close_popover)

    def clear_subset(self):
        if self.tab.subset:
            self.go("Trends")
            self.tab.subset = {}
            self.do(self.user.click, "All documents")
