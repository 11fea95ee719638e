"""The sentence encoders that MixLDA can download, and what each is good for."""

from dataclasses import dataclass

from mixlda_core.embeddings.download import cached_file, download_file
from mixlda_core.support.progress import Progress

TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "model.safetensors"


@dataclass(frozen=True, kw_only=True)
class Encoder:
    """A BERT model whose mean output over a text's pieces stands for the text's meaning.

    Attributes:
        model: Its name at huggingface.co.
        megabytes: The size of its download.
        languages: The codes of the languages that it was trained on, as its model card lists them.
        most_pieces: It reads no further into a text than this, as in sentence-transformers.
        pieces_per_second: Its rough speed on one core.
    """

    model: str
    megabytes: int
    languages: frozenset[str]
    most_pieces: int
    pieces_per_second: int
    attention_heads: int = 12

    @property
    def is_downloaded(self) -> bool:
        """Whether it can be used without a connection."""
        return all(cached_file(self.model, name) for name in (TOKENIZER_FILE, WEIGHTS_FILE))

    def files(self, progress: Progress) -> tuple[str, str]:
        """Return the paths of its tokenizer and its weights, downloading them if need be."""
        return download_file(self.model, TOKENIZER_FILE, progress), download_file(self.model, WEIGHTS_FILE, progress)


_FIFTY_LANGUAGES = """
    ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb no nl pl pt
    ro ru sk sl sq sr sv th tr uk ur vi zh
"""

ENGLISH_ENCODER = Encoder(
    model="sentence-transformers/all-MiniLM-L6-v2",
    megabytes=90,
    languages=frozenset({"en"}),
    most_pieces=256,
    pieces_per_second=4500,
)
MULTILINGUAL_ENCODER = Encoder(
    model="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    megabytes=480,
    languages=frozenset(_FIFTY_LANGUAGES.split()),
    most_pieces=128,
    pieces_per_second=2400,
)
#: The encoder of each source of embeddings that has one.
ENCODERS = {"english-encoder": ENGLISH_ENCODER, "multilingual": MULTILINGUAL_ENCODER}
