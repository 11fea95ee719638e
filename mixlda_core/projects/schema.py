"""The fields that a project saves, format by format. docs/projects.md describes the format.

A record gains a field here and in its class together, which a test holds. The field is listed under the first
format that has it, with the value that makes a project of an earlier format behave as it did.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

FORMAT = 2

_FORMAT_1 = {
    "Document": "id texts metadata date",
    "ReceiptLine": "name status detail",
    "Collection": "name languages credit ambiguous_date",
    "CorpusOptions": """language stop_lists extra_stop_words keep_words light_words archaic_words min_count
        min_documents max_passage_share max_vocabulary passage_mode passage_words replacements repair lemmas phrases
        drop_names pretokenized""",
    "Corpus": """languages vocabulary word_language token_word token_spans passage_offsets passage_document
        passage_spans rare_vocabulary rare_language rare_tokens min_count dropped_names phrases""",
    "Embeddings": "source vectors has_vector passage_vectors notices",
    "Settings": """model topics sweeps seed preset engine embeddings dimensions passage_prior word_prior count_weight
        bounded_degrees refresh_every consensus_runs""",
    "StreamSettings": """topics seed batch_size scale truncation reorder_every learning_offset learning_decay
        learning_floor topic_mass document_prior sweeps base_distribution vocabulary dictionary hash_buckets order""",
    "Snapshot": "sweep npmi mean_weight mean_alpha mean_beta sizes top_word_ids",
    "Result": "word_counts passage_counts passage_prior word_prior assignments sampling_seconds version",
}

_ADDED: dict[int, dict[str, dict[str, Any]]] = {
    2: {
        "Document": {"places": (), "date_source": ""},
        "Corpus": {"name_uses": ()},
        "CorpusOptions": {"thin_own_words": None, "unit": None},
        "Collection": {"inputs": (), "reading": {}},
        "Settings": {"themes": ()},
        "Snapshot": {"common_tokens": 0, **dict.fromkeys(("topic_mix", "word_mix"), np.zeros((0, 3), np.float32))},
        "Steering": {
            "revisions": (),
            "first_topics": 0,
            "first_themes": (),
            "seeds": (),
            "labels": (),
            "hues": (),
            "consensus_sweeps": 0,
        },
        "Result": {
            "planned_sweeps": 0,
            "marks": np.zeros(0, np.int8),
            **dict.fromkeys(("common_counts", "common_prior"), np.zeros(0, np.float32)),
            "rules": (),
        },
    },
}


def saved_fields(record: type, version: int = FORMAT) -> list[str]:
    """The fields of a record that a format holds, apart from other records."""
    added = (_ADDED[each].get(record.__name__, ()) for each in range(2, version + 1))
    return [*_FORMAT_1.get(record.__name__, "").split(), *(name for names in added for name in names)]


def saved(record: object) -> dict[str, Any]:
    return {name: getattr(record, name) for name in saved_fields(type(record))}


def migrated(record: type, values: Mapping[str, Any], version: int) -> dict[str, Any]:
    """The values that a format saved of a record, with those that later formats have added."""
    added = (_ADDED[each].get(record.__name__, {}) for each in range(version + 1, FORMAT + 1))
    own = {name: values[name] for name in saved_fields(record, version)}
    return own | {name: value for fields in added for name, value in fields.items()}
