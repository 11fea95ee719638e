"""Running a grid: the same results everywhere, and nothing lost."""

import socket
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.comparison import Grid, Lockstep, cluster, run_grid, score_table, store, trials
from mixlda_core.corpus import select_passages
from mixlda_core.fitting import Fit, pool, prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference
from mixlda_core.support.errors import InputError
from tests.support import planted, planted_vectors

CORPUS = planted(words=30, sparseness=0.4)
VECTORS = {"auto": planted_vectors(CORPUS), "corpus": None}
SETTINGS = Settings(preset="random", topics=5, sweeps=12, dimensions=4)
GRID = Grid(settings=SETTINGS, seeds=2)


class Cancelled(Exception):
    pass


@pytest.fixture(scope="module")
def expected():
    return run_grid(CORPUS, GRID, VECTORS, jobs=1)


def assert_same(first, second):
    assert_frame_equal(first.runs.drop(columns="seconds"), second.runs.drop(columns="seconds"), check_exact=True)
    assert_frame_equal(first.side_by_side, second.side_by_side, check_exact=True)
    assert_frame_equal(first.failures, second.failures)


def test_one_job_two_jobs_and_a_cluster_agree(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(pool, "core_count", lambda: 2)
    grid = replace(GRID, embeddings=("auto", "corpus"), topics=(5, 400))
    one = run_grid(CORPUS, grid, VECTORS, jobs=1)
    assert len(one.runs) == len(one.failures) == 14 and one.runs["npmi"].nunique() > 10
    assert_same(one, run_grid(CORPUS, grid, VECTORS, jobs=2))
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path / "dask"),
    ) as workers:
        # Only the workers, which are other processes, can still fit a model.
        monkeypatch.setattr(trials, "start_fit", None)
        assert_same(one, run_grid(CORPUS, grid, VECTORS, folder=tmp_path, scheduler=workers.scheduler_address))
    assert run_grid(CORPUS, grid, VECTORS, folder=tmp_path).reused == 14


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            run_grid(CORPUS, GRID, VECTORS, scheduler=address)


def test_workers_are_sent_no_text_or_name():
    _, (corpus, _, reference, _) = trials.Trials(CORPUS, VECTORS, CORPUS).__reduce__()
    assert {(each.id, each.texts) for each in corpus.documents + reference.documents} == {("", ())}


def test_a_worker_of_another_version_does_not_run():
    assert "Install 0.0 on every" in trials.Trials(CORPUS, VECTORS, None, "0.0").run(GRID.cells()[0]).error


def test_an_interrupted_grid_continues(tmp_path, expected, monkeypatch):
    started, cancelled, run = [], threading.Event(), Fit.finish

    def stalling(sampler, report):
        started.append(sampler)
        while len(started) > 3 and not cancelled.is_set():
            report(0, "")
            time.sleep(0.001)
        return run(sampler, report)

    def progress(share, phrase):
        if len(started) > 3:
            raise Cancelled

    monkeypatch.setattr(Fit, "finish", stalling)
    with pytest.raises(Cancelled):
        run_grid(CORPUS, GRID, VECTORS, progress, folder=tmp_path, jobs=1)
    cancelled.set()
    continued = run_grid(CORPUS, GRID, VECTORS, folder=tmp_path)
    assert (continued.reused, len(started)) == (3, 4 + 5)
    assert_same(continued, expected)


def test_a_failed_run_loses_no_other_and_is_tried_again(tmp_path, expected, monkeypatch):
    run = Fit.finish

    def failing(sampler, report):
        if (sampler.settings.model, sampler.settings.seed) == ("gaus", 1):
            raise MemoryError("none left")
        return run(sampler, report)

    with monkeypatch.context() as patch:
        patch.setattr(Fit, "finish", failing)
        partial = run_grid(CORPUS, GRID, VECTORS, folder=tmp_path)
    assert partial.failures[["model", "seed", "error"]].values.tolist() == [["gaus", 1, "MemoryError: none left"]]
    again = run_grid(CORPUS, GRID, VECTORS, folder=tmp_path)
    assert len(partial.runs) == again.reused == 7
    assert_same(again, expected)


def test_a_grid_with_no_finished_run_says_why():
    with pytest.raises(InputError, match="400 topics are more than this corpus can bear"):
        run_grid(CORPUS, replace(GRID, topics=(400,)), VECTORS)


def test_a_kept_run_is_used_only_for_the_same_input(tmp_path, monkeypatch):
    grid = replace(GRID, models=("adap", "disc"), seeds=1)

    def reused(corpus=CORPUS, grid=grid, vectors=VECTORS, **more):
        return run_grid(corpus, grid, vectors, folder=tmp_path, **more).reused

    assert (reused(), reused(), reused(grid=replace(grid, seeds=2))) == (0, 2, 2)
    assert reused(vectors={"auto": replace(VECTORS["auto"], matrix=VECTORS["auto"].matrix + 1)}) == 1
    assert reused(corpus=replace(CORPUS, token_word=CORPUS.token_word[::-1])) == 0
    assert reused(grid=replace(grid, settings=replace(SETTINGS, word_prior=0.1))) == 0
    assert reused(grid=replace(grid, held_out=0.5)) == reused(reference=CORPUS) == 0
    monkeypatch.setattr(store, "__version__", "next")
    assert reused() == 0


def test_a_damaged_file_is_run_again(tmp_path, expected):
    run_grid(CORPUS, GRID, VECTORS, folder=tmp_path)
    cut, edited, other, *_ = tmp_path.glob("*.json")
    cut.write_text(cut.read_text()[:100])
    edited.write_text(edited.read_text().replace('"npmi"', '"score"'))
    other.write_text("[]")
    again = run_grid(CORPUS, GRID, VECTORS, folder=tmp_path)
    assert again.reused == 5
    assert_same(again, expected)


def test_progress_comes_in_the_callers_thread_and_holds_the_work_while_it_blocks():
    steps, seen, held = [], [], threading.Event()

    def work(item, report):
        while not held.is_set():
            report(0.5, "")
            steps.append(item)
            time.sleep(0.001)
        return -item

    def progress(share, phrase):
        seen.append((share, threading.current_thread()))
        if steps and not held.is_set():
            before = len(steps)
            time.sleep(0.1)
            held.set()
            # Each thread may finish the step that it was in.
            assert len(steps) <= before + 2

    assert pool.map_in_threads(work, [1, 2, 3], 2, progress) == [-1, -2, -3]
    shares, threads = zip(*seen, strict=True)
    assert set(threads) == {threading.current_thread()}
    assert list(shares) == sorted(shares) and (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"seeds": 10**9}, "4,000,000,000 runs, and the limit is 2,000"),
        ({"seeds": 0}, "seeds"),
        ({"models": ("lda",)}, "no model 'lda'"),
        ({"topics": (10, 1)}, "topics"),
        ({"sizes": (50,)}, "share of the corpus"),
        ({"held_out": 1}, "Hold out"),
    ],
)
def test_a_bad_grid_is_refused(choices, cause):
    with pytest.raises(InputError, match=cause):
        Grid(**choices)


@pytest.mark.parametrize(("preset", "count"), [("random", 5), ("guided", 8)])
def test_disc_is_repeated_for_each_embedding_only_where_that_guides_it(preset, count):
    choices = {"embeddings": ("a", "b", "a"), "dimensions": (8, 16), "models": ("ADAP", "disc"), "seeds": 1}
    grid = Grid(settings=Settings(preset=preset), **choices)
    assert len(grid.cells()) == grid.run_count == count


def test_a_reference_replaces_the_held_out_text():
    reference = planted(words=30, seed=9)
    run = run_grid(CORPUS, replace(GRID, models=("disc",), seeds=1), {}, reference=reference).runs.iloc[0]
    alone = start_fit(prepare_fit(CORPUS, replace(SETTINGS, model="disc"))).run()
    assert (run["tokens"], run["reference"]) == (CORPUS.token_count, "reference corpus")
    assert run["npmi"] == mean_npmi(alone, Reference(reference))


def test_paired_corpora_are_scored_by_retrieval_too(expected):
    paired = planted(languages=("en", "es"), sparseness=0.5, length=60)
    found = run_grid(paired, replace(GRID, models=("adap",), seeds=1), {"auto": None})
    assert found.runs["retrieval"][0] > 0.2
    assert set(found.side_by_side["language"]) == {"en", "es"}
    assert expected.runs["retrieval"].isna().all()


def test_lockstep_shares_one_start_and_equals_the_grids_first_seed(expected):
    lockstep = Lockstep(CORPUS, SETTINGS, VECTORS["auto"])
    assert len({sampler.counts.assignments.tobytes() for sampler in lockstep.samplers.values()}) == 1
    while lockstep.steps_done < lockstep.steps_planned:
        lockstep.step()
    found = lockstep.result()
    columns = ["model", "npmi", "window_npmi", "c_v", "diversity", "mean_pi", "mean_beta", "reference"]
    assert_frame_equal(found.scores[columns], expected.runs[columns][:4])
    disc = found.results["disc"]
    assert not set(disc.corpus.passage_document) & set(found.held_out.passage_document)
    assert disc.fitted.trace[-1].npmi == np.mean(
        Reference(found.held_out).npmi(disc.fitted.trace[-1].top_words(disc.corpus))
    )


def test_saved_runs_are_scored_against_one_named_text():
    settings = replace(SETTINGS, model="disc")
    whole, part = (
        start_fit(prepare_fit(each, settings)).run() for each in (CORPUS, select_passages(CORPUS, range(60)))
    )
    assert score_table({"a": whole, "b": whole})["reference"].tolist() == ["training text"] * 2
    table = score_table({"a": whole, "b": part})
    assert table["reference"][1] == "training text of a"
    assert table["npmi"].tolist() == [mean_npmi(whole), mean_npmi(part, Reference(CORPUS))]
    with pytest.raises(InputError, match="different languages"):
        score_table({"a": whole, "b": start_fit(prepare_fit(planted(languages=("en", "es")), settings)).run()})
