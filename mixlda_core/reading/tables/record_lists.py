"""Lists of records, from JSON or XML, as tables."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.table import TEXT_NAMES, Table, check_shape, column_key
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

#: Also comment lines, the fence of a listing that was copied from Markdown, and what opens Twitter's archive.
_BETWEEN_VALUES = re.compile(r"(?:[\s,\x1e\ufeff]++|(?:#|//|```).*|window\.YTD[\w.]++ =)*+")
_COUNTS = ("unigramCount", "bigramCount", "trigramCount")
_ONLY_COUNTS = "Some records have word counts and no running text. They can be modelled, but not read or quoted."
_LONGEST_ABSTRACT = 1_000_000
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def records_table(records: Sequence[tuple[int, dict[str, str]]], how: str) -> Table:
    """Make a table with a column for each field of any record, whatever its letter case.

    Each record comes with its line.
    """
    if not records:
        raise InputError("It holds no record with a text field.")
    fields = dict.fromkeys(name for _, record in records for name in record)
    columns: dict[str, str] = {}
    for name in fields:
        columns.setdefault(column_key(name), name.strip())
    check_shape(len(records), len(columns))
    order = {key: place for place, key in enumerate(columns)}
    places = {name: order[column_key(name)] for name in fields}
    rows = []
    for line, record in records:
        cells = [""] * len(columns)
        for name, value in record.items():
            cells[places[name]] = cells[places[name]] or value.strip()
        rows.append((line, cells))
    return Table(list(columns.values()), rows, how)


def read_json(text: str, options: ReadOptions) -> Table:
    """Read JSON Lines, or one JSON list of records, which may be wrapped in an object, as a table."""
    records = []
    counted = 0
    try:
        values = list(_values(text))
        if len(values) == 1:
            values = list(enumerate(_unwrap(values[0][1]), 1))
        limits.check_count(len(values), limits.current().documents, "documents")
        for line, value in values:
            _complete_post(value)
            _spell_out_abstract(value)
            counts = _take_counts(value)
            counted += sum((len(word) + 1) * count for word, count in counts.items())
            limits.check_count(counted, limits.current().characters, "characters of text")
            limits.check_packing(len(text), counted)
            if counts and isinstance(value, dict):
                value["fullText"] = _bag_of_words(counts)
            if fields := dict(_fields(value, "" if isinstance(value, dict) else "text")):
                records.append((line, fields))
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise InputError("Its JSON is nested too deeply.") from None
    return replace(records_table(records, "JSON"), notices=(_ONLY_COUNTS,) if counted else ())


def _complete_post(record: object) -> None:
    """Put a long post's whole text, which Twitter gives in another field, in place of the shortened one.

    Telegram gives a message's text twice, and cuts it into runs where some of it is styled.
    """
    if isinstance(record, dict) and "text_entities" in record:
        del record["text_entities"]
        runs = record["text"] if isinstance(record.get("text"), list) else [record.get("text")]
        record["text"] = "".join(_plain(run.get("text") if isinstance(run, dict) else run) for run in runs)
    if isinstance(record, dict) and isinstance(record.get("extended_tweet"), dict):
        record["text"] = record.pop("extended_tweet").get("full_text") or record.get("text")


def _spell_out_abstract(record: object) -> None:
    """Put an abstract's words in order. OpenAlex gives each word with the places where it stands."""
    if isinstance(record, dict) and isinstance(record.get("abstract_inverted_index"), dict):
        index = record.pop("abstract_inverted_index")
        uses = [
            (_plain(place).zfill(9), word) for word in index if isinstance(index[word], list) for place in index[word]
        ]
        limits.check_count(sum(len(word) for _, word in uses), _LONGEST_ABSTRACT, "characters in an abstract")
        record["abstract"] = record.get("abstract") or " ".join(word for _, word in sorted(uses))


def _take_counts(record: object) -> dict[str, int]:
    """Take the counts of n-grams out, as they are no columns. Those of words are returned if there is no text."""
    if not isinstance(record, dict):
        return {}
    taken = {name: record.pop(name) for name in _COUNTS if isinstance(record.get(name), dict)}
    if not taken or any(record[name] for name in record if column_key(name) in TEXT_NAMES):
        return {}
    counts = {word: str(count).removesuffix(".0") for word, count in taken.get(_COUNTS[0], {}).items()}
    return {word: int(count[:12]) for word, count in counts.items() if count.isdecimal()}


def _bag_of_words(counts: dict[str, int]) -> str:
    """Spell out word counts as a text, shuffled so that no passage is all one word."""
    words = [word for word, count in sorted(counts.items()) for _ in range(count)]
    random.Random(0).shuffle(words)
    return " ".join(words)


def _values(text: str) -> Iterator[tuple[int, object]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False)
    line = 1
    start = 0
    end = 0
    for count in range(1, len(text) + 1):
        gap = _BETWEEN_VALUES.match(text, end)
        if not gap or gap.end() == len(text):
            return
        limits.check_count(count, limits.current().documents, "documents")
        line += text.count("\n", start, gap.end())
        start = gap.end()
        value, end = decoder.raw_decode(text, start)
        yield line, value


def _unwrap(value: object) -> list[object]:
    if isinstance(value, dict) and "text" not in map(column_key, value):
        lists = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        if len(lists) == 1:
            return lists[0]
    return value if isinstance(value, list) else [value]


def _fields(value: object, name: str) -> Iterator[tuple[str, str]]:
    """Yield a record's names and values.

    Nested objects become fields such as "source.title".
    """
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, f"{name}.{key}" if name else key or "unnamed")
    else:
        if isinstance(value, list) and column_key(name) in TEXT_NAMES:
            value = "\n".join(map(_plain, value))  # pages
        yield _LONE_SURROGATE.sub("\ufffd", name), _LONE_SURROGATE.sub("\ufffd", _plain(value))


def _plain(value: object) -> str:
    if isinstance(value, dict | list):
        return "; ".join(map(_plain, value.values() if isinstance(value, dict) else value))
    return "" if value is None else str(value).replace("\r\n", "\n")
