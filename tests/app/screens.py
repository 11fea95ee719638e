"""The pages, drawn without a browser."""

import html
import re
from dataclasses import replace

from streamlit.testing.v1 import AppTest

from mixlda_core.projects.store import ProjectStore, data_folder
from mixlda_ui.server.site import SITE
from mixlda_ui.state import models
from mixlda_ui.state.room import room
from mixlda_ui.state.workspace import Model


class Window:
    """A browser's tab on one visitor's workspace."""

    def __init__(self, token=None):
        if not token:
            room._store = ProjectStore(data_folder() / "projects")
        self.token = token or room.new_token()
        self.space = room.workspace(self.token)
        self.app = AppTest.from_string("from mixlda_ui.shell import show_page; show_page()", default_timeout=120)
        self.app.session_state["token"], self.app.session_state["view"] = self.token, {}

    @property
    def view(self):
        return self.app.session_state["view"]

    def open(self, page, **shown):
        self.view.update(shown)
        self.app.run().switch_page(str(SITE / "pages" / f"{page}.py"))
        return self.draw()

    def draw(self):
        """Draw the page once the work in the background has ended."""
        self.app.run()
        for run, _ in list(self.space._runs.values()):
            assert run.settle(120)
        self.app.run()
        assert not self.app.exception
        return self

    def widget(self, kind, label):
        (found,) = (each for each in getattr(self.app, kind) if each.label == label)
        return found

    def click(self, label):
        self.widget("button", label).click()
        return self.draw()

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.draw()

    @property
    def text(self):
        bodies = [each.proto.body for kind in ("html", "caption", "markdown") for each in self.app.get(kind)]
        return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", " ".join(bodies)))


def window_on(result):
    window = Window()
    window.space.save(model := Model(result.with_annotations(replace(result.annotations, name="Plays"))))
    models.open_model(window.space, model)
    return window
