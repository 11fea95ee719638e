"""Topic models for small corpora. The names in `__all__` are the public API; docs/api.md describes them.

    from mixlda_core import Settings, export_result, fit, load_corpus

    result = fit(load_corpus("sample:sotu-small"), Settings(topics=15))
    export_result(result, "results")

Submodules are internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mixlda_core.support.errors import InputError
from mixlda_core.support.version import __version__

if TYPE_CHECKING:
    from mixlda_core.api import (
        check_topics,
        coding_sheet,
        companions,
        compare_groups,
        concordance,
        fit,
        infer,
        result_table,
        resume,
        retest_groups,
        retest_trends,
        revise,
        suggest_families,
        topic_trends,
        validate_topic,
        word_differences,
        words_behind_groups,
        words_behind_trends,
    )
    from mixlda_core.corpus import Corpus, load_corpus
    from mixlda_core.export.files import export_result
    from mixlda_core.gibbs.settings import Settings
    from mixlda_core.model.result import Result
    from mixlda_core.projects.project import open_project, save_project
    from mixlda_core.stream import StreamModel, StreamSettings

__all__ = [
    "Corpus",
    "InputError",
    "Result",
    "Settings",
    "StreamModel",
    "StreamSettings",
    "__version__",
    "check_topics",
    "coding_sheet",
    "companions",
    "compare_groups",
    "concordance",
    "export_result",
    "fit",
    "infer",
    "load_corpus",
    "open_project",
    "result_table",
    "resume",
    "retest_groups",
    "retest_trends",
    "revise",
    "save_project",
    "suggest_families",
    "topic_trends",
    "validate_topic",
    "word_differences",
    "words_behind_groups",
    "words_behind_trends",
]

# Loaded at first use, so that `mixlda inspect` and `mixlda --help` do not wait for numba and pandas.
_NAMES_BY_MODULE = {
    "api": (
        "check_topics",
        "coding_sheet",
        "companions",
        "compare_groups",
        "concordance",
        "fit",
        "infer",
        "result_table",
        "resume",
        "retest_groups",
        "retest_trends",
        "revise",
        "suggest_families",
        "topic_trends",
        "validate_topic",
        "word_differences",
        "words_behind_groups",
        "words_behind_trends",
    ),
    "corpus": ("Corpus", "load_corpus"),
    "export.files": ("export_result",),
    "gibbs.settings": ("Settings",),
    "model.result": ("Result",),
    "projects.project": ("open_project", "save_project"),
    "stream": ("StreamModel", "StreamSettings"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
