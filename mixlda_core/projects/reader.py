"""Read a project's zip, of any format, as today's manifest and models."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any

from mixlda_core.model.fitted import FittedModel
from mixlda_core.model.result import Result
from mixlda_core.projects.history import lineage
from mixlda_core.projects.manifest import FORMAT, Step, parse_manifest
from mixlda_core.projects.migrations import format_1, format_2
from mixlda_core.projects.migrations.old_corpus import completed_corpus
from mixlda_core.projects.packing import read_plain_values, unpack
from mixlda_core.projects.parts import model_from
from mixlda_core.projects.validation import check_model, require
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

MANIFEST_NAME = "project.json"
_LARGEST_MANIFEST = 50 * limits.MEGABYTE


class ProjectReader:
    """An open project. Damage raises nearly any error, which `project.reading` turns into a message."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        limits.check_size(archive.getinfo(MANIFEST_NAME).file_size, _LARGEST_MANIFEST)
        data = json.loads(archive.read(MANIFEST_NAME))
        self._format = data["format"]
        self._old_records: dict[int, Mapping[str, Any]] = {}
        if self._format > FORMAT:
            raise InputError(f"It was saved by a newer MixLDA (format {self._format:d}). Update MixLDA to open it.")
        if self._format < 2:
            data = format_1.migrate_manifest(data)
        if self._format < 3:
            data = format_2.migrate_manifest(data, self._old_record)
        self.manifest = parse_manifest(data)

    def _old_record(self, step: Mapping[str, Any]) -> Mapping[str, Any]:
        """The plain values of a step's model. Format 1 has none that its manifest needs."""
        record: Mapping[str, Any] = {"steering": {}}
        if self._format == 2:
            (name,) = (name for name in step["members"] if name.startswith("model-"))
            with self.archive.open(name) as part:
                record = read_plain_values(part)
        self._old_records[step["number"]] = record
        return record

    def model(self, step: Step) -> FittedModel:
        """Read and check one step's model."""
        size = sum(self.archive.getinfo(name).file_size for name in step.members)
        limits.check_size(size, limits.current().total_bytes)
        groups: dict[str, Any] = {}
        for name in dict.fromkeys(step.members):
            groups |= unpack(BytesIO(self.archive.read(name)))
        if self._format < 2:
            groups = format_1.migrate_groups(groups)
        if self._format < 3:
            ancestors = [self._old_records[each.number] for each in lineage(self.manifest, step.parent)]
            groups = format_2.migrate_groups(groups, ancestors)
        fitted = model_from(groups)
        check_model(fitted)
        if self._format < 3:
            fitted = replace(fitted, corpus=completed_corpus(fitted.corpus))
        require(len(fitted.corpus.stop_lists) == len(fitted.corpus.languages))
        require(len(step.topics.current) == fitted.topic_count)
        return fitted

    def result(self, number: int = 0) -> Result:
        """Read one step, by default the current one, with the project's annotations."""
        step = self.manifest.step(number)
        return Result(self.model(step), step.topics, self.manifest.annotations, step.checks)
