"""How many pairs of topics occur together, and how many families are suggested: in real corpora, and shuffled."""

from argparse import Namespace

from benchmarks.checks import CORPORA, collection_of, shuffled
from benchmarks.protocol import print_table, run_parts
from mixlda_core import Settings, fit, result_table, suggest_families
from mixlda_core.corpus import CorpusOptions, build_corpus

_CORPORA = ("The sample", "300 Old Bailey trials", "French plays")


def controls(arguments: Namespace) -> None:
    """Count the pairs and the suggestions in each corpus, and in its words shuffled."""
    rows = []
    for name in _CORPORA:
        file, size, topics = CORPORA[name]
        collection = collection_of(arguments.data, file, size)
        row: dict[str, object] = {"Corpus": name, "Topics": topics}
        for title, texts in (("real", collection), ("shuffled", shuffled(collection))):
            result = fit(build_corpus(texts, CorpusOptions()), Settings(topics=topics, embeddings="corpus"))
            row[f"Pairs, {title}"] = result_table(result, "topic_pairs")["together"].sum()
            row[f"Suggested, {title}"] = len(suggest_families(result))
        rows.append(row)
    print_table("Pairs of topics that occur together, and suggested families", rows)


if __name__ == "__main__":
    run_parts(__doc__, {"controls": controls})
