"""Remember the user's answer to the offer of a sentence encoder, so that it is made once."""

from contextlib import suppress
from pathlib import Path

from mixlda_core.embeddings.encoders import Encoder
from mixlda_core.projects.store import data_folder

#: Answers of this process, which hold even where they cannot be saved.
_answers: dict[Path, bool] = {}


def _answer_file(encoder: Encoder) -> Path:
    return data_folder() / "downloads" / encoder.model.rpartition("/")[2]


def download_answer(encoder: Encoder) -> bool | None:
    """Return whether the user wants an encoder to be downloaded; None if they have not been asked."""
    file = _answer_file(encoder)
    with suppress(OSError):
        return file.read_bytes() == b"yes"
    return _answers.get(file)


def keep_download_answer(encoder: Encoder, is_wanted: bool) -> None:
    """Remember whether the user wants an encoder to be downloaded."""
    file = _answer_file(encoder)
    _answers[file] = is_wanted
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"yes" if is_wanted else b"no")
