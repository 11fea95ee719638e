"""One final model, started from the topics that recur in several runs and leaning towards them."""

import numpy as np

from mixlda_core.analysis.matching import best_pairs, profiles
from mixlda_core.comparison.reruns import derived_seeds, rerun
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.gibbs.budget import check_size
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.start import Start
from mixlda_core.progress import Progress, silent
from mixlda_core.threads import serial_blas


def consensus_sampler(
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None,
    progress: Progress = silent,
    *,
    jobs: int | None = None,
    traced: bool = True,
) -> Sampler:
    """Do `settings.consensus_runs` runs, and return the final model's sampler at sweep 0."""
    check_size(corpus, settings)
    if embeddings is None and settings.needs_embeddings:
        progress(0, "Preparing the word embeddings")
        pretrained = load_vectors(corpus, settings.embeddings, progress)
        embeddings = prepare_embeddings(corpus, pretrained, settings.dimensions)
    members = rerun(
        corpus,
        settings,
        embeddings,
        derived_seeds(settings.seed, 0, settings.consensus_runs),
        lambda result: (result.word_counts, result.passage_counts, result.sampling_seconds),
        jobs,
        progress,
    )
    words, passages, seconds = zip(*members, strict=True)
    with serial_blas():
        runs = [profiles(counts) for counts in words]
        centres = runs[0]
        for _ in range(10):
            orders = [best_pairs(centres @ run.T) for run in runs]
            centres = unit_rows(sum(run[order] for run, order in zip(runs, orders, strict=True)))
    leanings = sum(counts[:, order] for counts, order in zip(passages, orders, strict=True)) / len(runs)
    prior = (settings.priors[0] + leanings).astype(np.float32)
    start = Start(leanings.argmax(axis=1)[corpus.token_passage], prior)
    sampler = Sampler(corpus, settings, embeddings=embeddings, start=start, traced=traced)
    sampler.sampling_seconds = sum(seconds)
    return sampler
