"""Comparisons over seeds, held-out splits, numbers of topics, embeddings and corpus sizes.

    grid = Grid(topics=(10, 20, 30), embeddings=("english",), seeds=5)
    vectors = {source: load_vectors(corpus, source) for source in grid.sources}
    comparison = run_grid(corpus, grid, vectors, folder="runs")
    print(model_differences(comparison.runs).sentence)

`model_differences`, `model_ranking`, `embedding_choice`, `topic_sweep` and `learning_curve` each turn
`Comparison.runs` into an `Answer`. `Lockstep` steps the four models together, `score_table` scores any finished
models, and `run_checks` says whether one model's topics hold. For consensus topics, fit with
`Settings(consensus_runs=CONSENSUS_RUNS)`.
"""

from mixlda_core.comparison.choices import embedding_choice, learning_curve, topic_sweep
from mixlda_core.comparison.differences import Answer, model_differences
from mixlda_core.comparison.grid import Comparison, run_grid
from mixlda_core.comparison.lockstep import Lockstep, LockstepResult
from mixlda_core.comparison.plan import MAX_RUNS, Grid
from mixlda_core.comparison.ranking import model_ranking
from mixlda_core.comparison.scores import MEASURES, score_table
from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.gibbs.settings import CONSENSUS_RUNS

__all__ = [
    "CONSENSUS_RUNS",
    "MAX_RUNS",
    "MEASURES",
    "Answer",
    "Comparison",
    "Grid",
    "Lockstep",
    "LockstepResult",
    "embedding_choice",
    "learning_curve",
    "model_differences",
    "model_ranking",
    "run_checks",
    "run_grid",
    "score_table",
    "topic_sweep",
]
