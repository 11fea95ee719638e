"""The receipt's notices of what the readers left out or doubted. Notices that say the same are merged."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from mixlda_core.reading.cleanup.turns import INTERVIEWER, interviewers
from mixlda_core.reading.decoding import GUESSED_ENCODING
from mixlda_core.reading.left_out import TURNS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.reading.work import Advice, Removed, Work
from mixlda_core.support.wording import counted

_QUOTATIONS = 3
_MOST_ALIKE = 10
_MOST_NAMED = 100


def reader_notices(files: Sequence[tuple[str, Sequence[Work]]], options: ReadOptions) -> list[ReceiptLine]:
    """Return a notice for each kind of text that was left out, and for each remark, with the files concerned."""
    removed: dict[str, dict[str, list[Removed]]] = {}
    noticed: dict[str | Advice, dict[str, None]] = {}
    for name, works in files:
        for work in works:
            for account in work.removed:
                removed.setdefault(account.kind, {}).setdefault(name, []).append(account)
            for notice in work.notices:
                noticed.setdefault(notice, {})[name] = None
    lines = [_about_files(list(names), notice) for notice, names in noticed.items()]
    lines += _turn_notices(removed.pop(TURNS, {}), files, options.leave_out_speakers)
    return lines + [_removal_notice(kind, by_file) for kind, by_file in removed.items()]


def notice_line(name: str, notice: str | Advice) -> ReceiptLine:
    """Make a reader's notice a line of the receipt."""
    line = ReceiptLine(name, "notice", *(Advice(notice) if isinstance(notice, str) else notice))
    return replace(line, values=(name,)) if line.option == GUESSED_ENCODING else line


def _about_files(names: Sequence[str], notice: str | Advice) -> ReceiptLine:
    line = notice_line(listed(names), notice)
    return replace(line, values=tuple(names)) if line.option == GUESSED_ENCODING else line


def _removal_notice(kind: str, by_file: dict[str, list[Removed]]) -> ReceiptLine:
    accounts = [account for each in by_file.values() for account in each]
    # Each file's first quotation comes before any file's second.
    ranks = zip_longest(*(account.quotations for account in accounts))
    quotations = list(dict.fromkeys(filter(None, chain.from_iterable(ranks))))[:_QUOTATIONS]
    detail = f"{kind.replace('-', ' ').capitalize()} left out: {counted(sum(each.words for each in accounts), 'word')}"
    if quotations:
        detail += ", such as " + ", ".join(f"“{quotation}”" for quotation in quotations)
    else:
        detail += ", not quoted here in case they were meant to stay private"
    detail += ". To keep such text, put it back."
    return ReceiptLine(listed(list(by_file), 2), "notice", detail, "put_back", (kind,))


def _turn_notices(
    by_file: dict[str, list[Removed]], files: Sequence[tuple[str, Sequence[Work]]], unwanted: Sequence[str]
) -> list[ReceiptLine]:
    """Say whose turns were left out, and where none were. If none were asked for, offer the interviewer's."""
    if not unwanted:
        names = [name for name, works in files if any(not work.is_edition and interviewers(work) for work in works)]
        detail = "The interviewer's turns are modelled with the answers. They can be left out."
        return [ReceiptLine(listed(names), "notice", detail, "leave_out_speakers", (INTERVIEWER,))] if names else []
    accounts = [account for each in by_file.values() for account in each]
    speakers = list(dict.fromkeys(speaker for account in accounts for speaker in account.quotations))
    lines = []
    if speakers:
        words = counted(sum(account.words for account in accounts), "word")
        detail = f"You left out the turns of {listed(speakers, 10)}: {words}."
        lines.append(ReceiptLine(listed(list(by_file)), "notice", detail, "leave_out_speakers"))
    found = {speaker.casefold() for speaker in speakers} | ({INTERVIEWER} if speakers else set())
    absent = [name for name in unwanted if name.strip().casefold() not in found]
    lines += [ReceiptLine(name, "notice", "No such speaker is there to leave out.") for name in absent]
    untouched = [name for name, works in files if name not in by_file and any(work.speakers for work in works)]
    if untouched and speakers:
        lines.append(
            ReceiptLine(listed(untouched), "notice", "None of the speakers that you left out was found in it.")
        )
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
