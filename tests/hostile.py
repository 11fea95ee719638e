"""A model whose ids, metadata, words, labels and name all look like formulas, HTML or Markdown."""

from dataclasses import replace

from mixlda_core import Settings, fit
from mixlda_core.model.topics import TopicNote
from tests.support import corpus_of, with_documents, with_fitted, with_notes

PAYLOADS = ("=1+1", "<b>x</b>", "![a](/probe.png)", "<img/src=/probe.png>", "$x^2$", "{=1+1}", "**y**", "%{x}")


def hostile_result():
    halves = " ".join(PAYLOADS[:4] * 3), " ".join(PAYLOADS[4:] * 3)
    result = fit(corpus_of(*halves * 4), Settings(topics=2, sweeps=5, embeddings="corpus", dimensions=2))

    def disguise(number, document):
        metadata = {PAYLOADS[1]: PAYLOADS[number], PAYLOADS[0]: PAYLOADS[2]}
        return replace(document, id=PAYLOADS[number], metadata=metadata, date=f"180{number}")

    result = with_documents(result, disguise)
    collection = replace(result.corpus.collection, name=" ".join(PAYLOADS), credit=PAYLOADS[3])
    result = with_fitted(result, corpus=replace(result.corpus, collection=collection))
    result = result.with_annotations(replace(result.annotations, name=collection.name))
    return with_notes(result, [TopicNote(PAYLOADS[0], PAYLOADS[3]), TopicNote(PAYLOADS[1] + PAYLOADS[2], PAYLOADS[5])])
