"""The commands of a model that was fitted on a stream's documents."""

from mixlda_core import Settings, fit
from mixlda_core.corpus import CorpusOptions
from mixlda_core.export.commands import commands_text
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_core.stream.corpus import further_corpus, join_corpora, stream_corpus, whole_corpus

ENGLISH = CorpusOptions(language="en")


def letters(name, **reading):
    rows = "".join(f"{name}{n},{1800 + n},ship harbour anchor cargo,barco puerto ancla carga\n" for n in range(12))
    return read_documents([Upload(f"{name}.csv", f"id,year,en,es\n{rows}".encode())], ReadOptions(**reading))


def commands(stream):
    return commands_text(fit(whole_corpus(stream), Settings(model="disc", topics=2, sweeps=2)))


def test_files_are_named_only_while_reading_them_gives_the_same_documents():
    first = stream_corpus(letters("a", text_column="en"), ENGLISH)
    assert "mixlda fit a.csv --text-column en" in commands(first)
    joined = join_corpora(first, further_corpus(first, letters("b", text_column="en")))
    for stream in joined, stream_corpus(letters("a", paired_columns=("en", "es")), ENGLISH):
        script = commands(stream)
        assert "mixlda fit FILES" in script and "does not name its files" in script and "-column" not in script
