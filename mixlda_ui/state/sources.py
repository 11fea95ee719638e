"""The record of what the user has given: files, folders, sheets and the choices about reading them.

It is the truth about the corpus, and no uploader is. Adding adds, and only removing removes.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from mixlda_core.reading.collect import read_sheet
from mixlda_core.reading.files import is_container, lone_container
from mixlda_core.reading.inputs import input_name, survey_inputs
from mixlda_core.reading.options import Input, ReadOptions, Upload
from mixlda_core.reading.records import Collection, ReceiptLine
from mixlda_core.reading.survey import Survey, survey_table
from mixlda_core.support.errors import InputError


class Source(NamedTuple):
    """One entry in the list of sources. `inputs` are a folder's files, or else the one file, zip or path."""

    kind: Literal["texts", "sheet", "saved"]
    name: str
    inputs: tuple[Input, ...] = ()


@dataclass(frozen=True)
class Sources:
    """All that a corpus is read from.

    Attributes:
        inputs: The user's files and paths. Their sheets are in `reading`.
        sample: The name of a sample that is read instead.
        saved: Documents whose files are not at hand, such as those of a reopened project.
        is_lent: Whether they are a sample's or a teacher's, which the user's own texts replace and do not join.
        identity: Stays the same while sources come and go. Another identity is another corpus.
    """

    inputs: tuple[Input, ...] = ()
    reading: ReadOptions = field(default_factory=lambda: ReadOptions(keep_dates=True))
    sample: str = ""
    saved: Collection | None = None
    is_lent: bool = False
    identity: object = field(default_factory=object)

    @property
    def has_texts(self) -> bool:
        """Whether there is anything to read but sheets."""
        return bool(self.inputs or self.sample or self.saved)

    def listed(self) -> list[Source]:
        """List the sources: saved documents, then the sheets, then the texts with the latest first."""
        entries = [Source("saved", self.saved.name)] if self.saved else []
        entries += [Source("sheet", input_name(sheet), (sheet,)) for sheet in self.reading.sheets]
        together: dict[object, list[Input]] = {}
        for each in self.inputs:
            is_in_folder = isinstance(each, Upload) and "/" in each.name
            together.setdefault(("folder", input_name(each)) if is_in_folder else each, []).append(each)
        return entries + [Source("texts", input_name(files[0]), tuple(files)) for files in reversed(together.values())]

    def with_inputs(self, inputs: Sequence[Input]) -> "Sources":
        """Add files or paths. One that is there already, with the same name and content, counts once."""
        own = Sources() if self.is_lent else self
        return replace(own, inputs=tuple(dict.fromkeys((*own.inputs, *inputs))))

    def with_sheets(self, sheets: Sequence[Input]) -> "Sources":
        """Add metadata sheets. A corrected sheet takes the place of the one with its name."""
        by_name = {input_name(sheet): sheet for sheet in (*self.reading.sheets, *sheets)}
        return self.with_reading(metadata=tuple(by_name.values()))

    def with_reading(self, **changes: Any) -> "Sources":
        """Change fields of the `ReadOptions`."""
        return replace(self, reading=replace(self.reading, **changes))

    def with_file_options(self, name: str, **changes: Any) -> "Sources":
        """Change the options of one file. None leaves an option to be chosen for the user."""
        merged = {**self.reading.file_options.get(name, {}), **changes}
        own = {option: value for option, value in merged.items() if value is not None}
        options = {**self.reading.file_options, name: own}
        return self.with_reading(file_options={file: chosen for file, chosen in options.items() if chosen})

    def without(self, source: Source) -> "Sources":
        """Remove one source."""
        if source.kind == "saved":
            return replace(self, saved=None, is_lent=False)
        gone = set(source.inputs)
        if source.kind == "sheet":
            return self.with_reading(metadata=tuple(each for each in self.reading.sheets if each not in gone) or None)
        return replace(self, inputs=tuple(each for each in self.inputs if each not in gone))


def with_lasting_ids(sources: Sources, before: "Loaded", receipt: Sequence[ReceiptLine]) -> Sources:
    """Keep the ids of the documents that were read `before`, with this `receipt`, as other files come and go.

    A zip, folder or table lends its name to its ids only among others, so the first change records which were alone.
    """
    earlier = before.sources
    files = set(before.survey.files)
    has_same_files = sources.inputs == earlier.inputs and files.isdisjoint(
        set(sources.reading.leave_out) ^ set(earlier.reading.leave_out)
    )
    if sources.identity is not earlier.identity or sources.reading.plain_ids or has_same_files:
        return sources
    read = {line.name for line in receipt if line.status == "read"} & files
    tables = [table.name for table in before.survey.tables if table.name in read]
    if not (tables or any(map(is_container, earlier.inputs))):
        return sources
    plain = (*lone_container(earlier.inputs), *(tables if len(read) == 1 else ()))
    return sources.with_reading(plain_ids=plain or ("",))


def survey_sources(sources: Sources) -> Survey:
    """Look at the files, tables and sheets among the sources, so that a page can offer their columns."""
    sheets = []
    for sheet in sources.reading.sheets:
        with suppress(InputError):
            sheets.append(survey_table(*read_sheet(sheet, sources.reading)))
    survey = survey_inputs(sources.inputs, sources.reading) if sources.inputs else Survey()
    return replace(survey, sheets=tuple(sheets))


@dataclass(frozen=True, eq=False)
class Loaded:
    """The sources that the present corpus was read from, and what reading them gave.

    `whole` has their documents before a subset is taken; None if they would have to be read again for that.
    """

    sources: Sources
    whole: Collection | None
    survey: Survey = field(default_factory=Survey)

    @classmethod
    def of(cls, collection: Collection, is_lent: bool = False) -> "Loaded":
        """Make the record for documents that come without their files."""
        return cls(Sources(saved=collection, is_lent=is_lent), collection)
