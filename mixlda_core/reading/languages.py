"""The names and codes of languages."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from mixlda_core.support.errors import InputError

UNDETERMINED = "und"


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _codes_by_spelling() -> dict[str, str]:
    return {
        spelling: code
        for code, entry in _catalogue().items()
        for spelling in (code, entry["name"].lower(), *entry["aliases"].split())
    }


def language_names() -> dict[str, str]:
    """Return the English name of each known language, by code. Other codes work too."""
    return {code: entry["name"] for code, entry in _catalogue().items()}


def language_name(code: str) -> str:
    """Return a language's English name, or its code if it has none."""
    return str(_catalogue()[code]["name"]) if code in _catalogue() else code


def known_language(name: str) -> str | None:
    """Return the code for "de", "DE", "de-AT", "ger", "German" or "Deutsch", if the language is known."""
    name = unicodedata.normalize("NFC", name).strip().lower()
    without_region = re.sub(r"^(\w{2,3})[-_](\w\w|han[st]|latn|cyrl)$", r"\1", name)
    return _codes_by_spelling().get(name) or _codes_by_spelling().get(without_region)


def evident_language(name: str) -> str | None:
    """Return the code for a name that can hardly mean anything but a language: "de" or "Norwegian", but not "no"."""
    code = known_language(name)
    if code and _catalogue()[code].get("by_name") and len(name.strip()) <= 3:
        return None
    return code


def language_code(name: str) -> str:
    """Return the code of a language that the user names, known or not."""
    code = known_language(name) or name.strip().lower()
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"'{name}' is not a language that MixLDA knows. Give a code such as en, de or la.")
    return code


def language_codes(names: str) -> tuple[str, ...]:
    """Return the codes of one language or several that the user names, as in "de,fr"."""
    return tuple(dict.fromkeys(language_code(name) for name in re.split("[,;+]", names.strip(",;+ "))))
