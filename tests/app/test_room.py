import gc
import weakref
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from mixlda_core import InputError, Settings
from mixlda_core.fitting import prepare_fit
from mixlda_core.reading.options import Upload
from mixlda_core.support.progress import silent
from mixlda_ui.server import gate
from mixlda_ui.state import caps, jobs, loading, models
from mixlda_ui.state.links import follow_link, link_query
from mixlda_ui.state.room import Room
from mixlda_ui.state.workspace import CHECKING, LOADING, TRAINING
from tests.reading.files import zipped

QUICK = Settings(topics=4, sweeps=10, dimensions=4)


@pytest.fixture
def classroom(monkeypatch):
    room = Room()
    room.open_to_class()
    monkeypatch.setattr(gate, "room", room)
    yield room
    room.close()


@pytest.fixture
def client(classroom):
    return TestClient(gate.Gate(PlainTextResponse("inside")))


def error_of(space, name):
    assert space.run(name).settle(120)
    return space.run(name).error


def trained(space, corpus, settings=QUICK):
    space.adopt_corpus(corpus)
    jobs.train(space, corpus, settings)
    assert error_of(space, TRAINING) == ""
    return space.model


def test_nothing_is_served_without_the_code(client, classroom):
    client.cookies.set(gate.COOKIE, Room().new_token())
    for path in ("/", "/plotly.js", "/media/a.csv", "/_stcore/health"):
        assert client.get(path).status_code == 401
    assert client.put("/_stcore/upload_file/a/b", content=b"x").status_code == 401
    with pytest.raises(WebSocketDisconnect), client.websocket_connect("/_stcore/stream"):
        pass
    client.cookies.clear()
    joined = client.post("/train?seed=7", data={"code": classroom.access_code.lower().replace("-", " ")})
    assert (joined.text, joined.url.path, joined.url.query) == ("inside", "/train", b"seed=7")


def test_a_visitor_outlasts_the_browser_and_a_second_tabs_form(client, classroom):
    client.post("/", data={"code": classroom.access_code})
    (cookie,) = client.cookies.jar
    assert not cookie.discard
    again = client.post("/train?seed=7", data={"code": classroom.access_code}, follow_redirects=False)
    assert (again.status_code, again.headers["location"]) == (303, "/train?seed=7")
    assert client.cookies[gate.COOKIE] == cookie.value


def test_wrong_guesses_are_slowed(client, classroom, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(gate, "monotonic", lambda: now[0])
    assert [client.post("/", data={"code": "x"}).status_code for _ in range(5)] == [401, 401, 401, 429, 429]
    assert client.post("/", data={"code": classroom.access_code}).status_code == 429
    heard = 0
    while now[0] < 600:
        now[0] += 2
        heard += client.post("/", data={"code": "x"}).status_code == 401
    assert heard < 20
    now[0] += 60
    assert client.post("/", data={"code": classroom.access_code}).text == "inside"


def test_uploads_are_capped_for_each_visitor(client, classroom, monkeypatch):
    monkeypatch.setattr(caps, "ALL_UPLOADS_MEGABYTES", 1)
    client.post("/", data={"code": classroom.access_code})
    assert [client.put("/", content=bytes(400_000)).status_code for _ in range(3)] == [200, 200, 413]


def test_a_visitors_runs_and_files_are_capped(classroom, town):
    space = classroom.workspace("a")
    model = trained(space, town.corpus)
    jobs.train(space, town.corpus, replace(QUICK, engine="exact", sweeps=100_000, topics=50, dimensions=200))
    assert "In a classroom a run may take" in error_of(space, TRAINING)
    loading.add_inputs(space, [Upload("many.zip", zipped({f"{n}.txt": "sea" for n in range(5001)}))])
    assert "limit of 5,000" in error_of(space, LOADING)
    for name in ("one", "two"):
        space.start(name, lambda run: run.drive(jobs.start_fit(prepare_fit(town.corpus, QUICK)), "Sweep"), paused=True)
    jobs.train(space, town.corpus, QUICK)
    assert "2 runs at a time" in error_of(space, TRAINING)
    assert space.corpus is town.corpus and space.model is model


def test_no_link_or_project_opens_a_path_or_starts_a_download(classroom, town, tmp_path, monkeypatch):
    (tmp_path / "a.vec").write_text("river 1 2\nbank 2 1\n")
    space = classroom.workspace("a")
    for source in (str(tmp_path / "a.vec"), "multilingual"):
        follow_link(space, {"embeddings": source})
        with pytest.raises(InputError, match="not at hand"):
            space.vectors.prepare_fit(town.corpus, space.settings, silent)


def test_abandoned_work_expires(classroom, town):
    gone, present = classroom.workspace("a"), classroom.workspace("b")
    trained(gone, town.corpus)
    jobs.train(gone, town.corpus, QUICK, paused=True)
    paused = gone.run(TRAINING)
    assert gone.store.listings() and not present.store.listings()
    gone.last_seen -= caps.IDLE_SECONDS + 1
    classroom.expire()
    assert not paused.active and not gone.scratch.exists()
    assert classroom.workspace("a").model is None and classroom.workspace("b") is present


def test_old_models_leave_memory(town):
    space = Room().workspace("a")
    first = weakref.ref(trained(space, town.corpus).result.fitted)
    assert space.run(CHECKING).settle(60)
    trained(space, town.corpus)
    gc.collect()
    assert first() is None and len(space.store.manifest(space.model.key).steps) == 2


def test_a_link_carries_the_sample_and_every_setting():
    room = Room()
    teacher, student = room.workspace("a"), room.workspace("b")
    loading.load_sample(teacher, "teaching", seed=9, topics=3, word_prior=0.5, bounded_degrees=False, model="smix")
    assert error_of(teacher, LOADING) == ""
    student.settings = Settings(sweeps=7)
    follow_link(student, dict(parse_qsl(link_query(teacher))))
    assert error_of(student, LOADING) == ""
    assert (student.settings, student.corpus) == (teacher.settings, teacher.corpus)
    with pytest.raises(InputError, match="seed cannot be 'x'"):
        follow_link(student, {"seed": "x"})


def test_two_windows_on_one_project_keep_each_others_labels(town):
    room = Room()
    first, second = room.workspace("a"), room.workspace("b")
    key = trained(first, town.corpus).key
    models.open_saved(second, key)
    first.change_note(first.model, 0, label="One")
    second.change_note(second.model, 1, label="Two")
    assert first.store.open(key)[1].labels[:2] == second.model.result.labels[:2] == ["One", "Two"]
    first.store.delete(key)
    second.change_note(second.model, 2, label="Three")
    assert second.model.problem and not second.model.key
    second.save(second.model)
    assert second.store.open(second.model.key)[1].labels[:3] == ["One", "Two", "Three"]


def test_a_model_that_cannot_be_saved_stays_open(town, tmp_path):
    (tmp_path / "data").write_text("A file is in the data folder's place.")
    model = trained(Room().workspace("a"), town.corpus)
    assert "could not be saved" in model.problem and model.result.topic_count == 4
