"""The receipt's notices of what the readers left out or doubted. Notices that say the same are merged."""

from collections.abc import Sequence

from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.reading.work import Work

_QUOTATIONS = 3
_MOST_ALIKE = 10
_MOST_NAMED = 100


def reader_notices(files: Sequence[tuple[str, Sequence[Work]]]) -> list[ReceiptLine]:
    """Return a notice for each kind of text that was left out, and for each remark, with the files concerned."""
    removed: dict[str, dict[str, str]] = {}
    noticed: dict[str, dict[str, None]] = {}
    for name, works in files:
        for work in works:
            for kind, quotation in work.removed.items():
                if quotation:
                    removed.setdefault(kind, {}).setdefault(name, quotation)
            for notice in work.notices:
                noticed.setdefault(notice, {})[name] = None
    lines = [ReceiptLine(listed(list(names)), "notice", notice) for notice, names in noticed.items()]
    for kind, found in removed.items():
        quoted = ", ".join(f"“{quotation}”" for quotation in list(dict.fromkeys(found.values()))[:_QUOTATIONS])
        detail = f"{kind.replace('-', ' ').capitalize()} left out, such as {quoted}. "
        detail += "To keep such text, put it back."
        lines.append(ReceiptLine(listed(list(found), 2), "notice", detail, "put_back", (kind,)))
    return lines


def merge_repeated_notices(receipt: Sequence[ReceiptLine]) -> tuple[ReceiptLine, ...]:
    """Return the receipt with one line in place of many notices that say the same."""
    alike: dict[str, list[str]] = {}
    for line in receipt:
        if line.status == "notice":
            alike.setdefault(line.detail, []).append(line.name)
    lines = []
    for line in receipt:
        names = alike.get(line.detail, []) if line.status == "notice" else []
        if len(names) <= _MOST_ALIKE:
            lines.append(line)
        elif line.name == names[0]:
            detail = f"{line.detail} The same holds for each of these: {listed(names, _MOST_NAMED)}."
            lines.append(ReceiptLine(f"{len(names):,} documents", "notice", detail))
    return tuple(lines)
