"""Collections in several languages that are not translations: do the topics follow the subjects or the languages?"""

import tempfile
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import Settings, fit, load_corpus
from mixlda_core.embeddings.automatic import offline_source
from mixlda_core.reading.detection import detect_languages

#: The German sections that the French news has too.
SECTIONS = {"Sport": "sports", "Wirtschaft": "business", "Web": "technology", "International": "politics"}


def sentences(data: Path | None, sizes: Mapping[str, int], skipped: int = 0) -> pd.DataFrame:
    """Draw different sentences in each language, so that none is the translation of another."""
    frame = pd.read_csv(data_file(data, "sentences.csv.gz")).sample(frac=1, random_state=3)
    codes = [code for code, size in sizes.items() for _ in range(size)]
    rows = frame.iloc[skipped : skipped + len(codes)].to_dict("records")
    texts = [row[code] for row, code in zip(rows, codes, strict=True)]
    return pd.DataFrame({"text": texts, "label": [row["label"] for row in rows], "language": codes})


def news(data: Path | None, german: int, french: int, seed: int) -> pd.DataFrame:
    """Draw the openings of articles from two unrelated sources, in the four sections that both have."""
    first = pd.read_csv(data_file(data, "german-news.csv.gz"))
    first = first.assign(label=first["label"].map(SECTIONS), language="de").dropna(subset="label")
    second = pd.read_csv(data_file(data, "french-news.csv.gz")).query("label != 'health'").assign(language="fr")
    frame = pd.concat([first.sample(german, random_state=seed), second.sample(french, random_state=seed)])
    return frame.assign(text=frame["text"].str[:2000])[["text", "label", "language"]]


def collections(data: Path | None) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each collection's name, and its texts with their languages and any labels."""
    yield "Sentences: 134 English, 133 German, 133 French", sentences(data, {"en": 134, "de": 133, "fr": 133})
    yield "Sentences: 134 English, 133 Russian, 133 Chinese", sentences(data, {"en": 134, "ru": 133, "zh": 133})
    yield "Sentences: 380 German, 20 French", sentences(data, {"de": 380, "fr": 20}, 400)
    yield "News: 120 German, 120 French", news(data, 120, 120, 0)
    yield "News: 190 German, 12 French", news(data, 190, 12, 1)
    yield "Newspapers: 185 German, 86 French", pd.read_csv(data_file(data, "newspapers-de-fr.csv.gz"))


def scores(frame: pd.DataFrame, shares: np.ndarray) -> str:
    """Give the NMI of the documents' largest topics with their labels, and with their languages."""
    largest = np.nan_to_num(shares).argmax(axis=1)
    subject = f"{normalized_mutual_info_score(frame['label'], largest):.2f}" if "label" in frame else "–"
    return f"{subject} / {normalized_mutual_info_score(frame['language'], largest):.2f}"


def topics(arguments: Namespace) -> None:
    """Fit each collection as one language, as several with no download, and with the defaults."""
    rows = []
    for name, frame in collections(arguments.data):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "texts.csv"
            frame[["text"]].to_csv(path, index=False)
            mixed = load_corpus(path)
            single = load_corpus(path, language=mixed.languages[0])
        count = frame["label"].nunique() if "label" in frame else Settings().topics
        runs = {
            "As one language": (single, "auto"),
            "Offline": (mixed, offline_source(mixed)),
            "Default": (mixed, "auto"),
        }
        detected = [mixed.languages[document.side] for document in mixed.documents]
        row: dict[str, object] = {
            "Collection": name,
            "Detected rightly": f"{np.mean(frame['language'] == detected):.1%}",
        }
        for title, (corpus, source) in runs.items():
            row[title] = scores(frame, fit(corpus, Settings(topics=count, embeddings=source)).document_shares)
        rows.append(row)
    print_table("NMI with the subject / with the language", rows)


def controls(arguments: Namespace) -> None:
    """Count the documents of collections in one language that are taken for another."""
    columns = {
        "sentences": ("en", "de", "fr", "ru", "zh"),
        "wikipedia-parallel": ("es", "ro", "el", "ar", "hi"),
        "french-news": ("headline", "text"),
        **dict.fromkeys(("german-news", "old-bailey", "reuters", "dickinson", "chinese-prose"), ("text",)),
    }
    rows = []
    for name, own in columns.items():
        frame = pd.read_csv(data_file(arguments.data, f"{name}.csv.gz")).fillna("")
        for column in own:
            found = pd.Series(detect_languages(frame[column].tolist())).value_counts()
            others = found.sum() - found.iloc[0]
            rows.append({"Texts": f"{name}, {column}", "n": len(frame), "Language": found.index[0], "Others": others})
    print_table("Collections in one language", rows)


if __name__ == "__main__":
    run_parts(__doc__, {"topics": topics, "controls": controls})
