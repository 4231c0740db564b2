"""Compares the files on disk with the archive, to find what a run has to do."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field, replace

from indexer.model import FileState
from indexer.store.rows import METHOD, VideoRow
from pipelines.batch.discover import DiskFile
from pipelines.batch.folders import Folders
from pipelines.batch.identity import Content, sidecars_stamp, stamp_of
from pipelines.batch.methods import Method, Methods


@dataclass(frozen=True, slots=True)
class Assignment:
    """A file to read."""

    file: DiskFile
    method: Method
    earlier: VideoRow | None = None  # the archive's record of this same content
    sidecars_only: bool = False


@dataclass(slots=True)
class Survey:
    assignments: list[Assignment] = field(default_factory=list)
    unchanged: list[VideoRow] = field(default_factory=list)
    # The new records of files whose name or date has changed, by their old paths.
    updates: dict[str, VideoRow] = field(default_factory=dict)


def survey(
    files: dict[str, DiskFile],
    known: dict[str, VideoRow],
    methods: Methods,
    forced: Container[str],
    folders: Folders | None = None,
    *,
    outdated: bool = False,
) -> Survey:
    """Sort the files into those to read and those to leave.

    `forced` has the paths to read even if they are unchanged. `outdated` adds those that an older method read.
    """
    result = Survey()
    earlier = _earlier_records(files, known)
    for path, file in files.items():
        record = earlier.get(path)
        if record and (record.path, record.modified_ns) != (path, file.stamp.modified_ns):
            here = replace(record, path=path, modified_ns=file.stamp.modified_ns, former_path=None)
            result.updates[record.path] = here
            record = here
        method = methods.of(record or known.get(path), folders.settings_for(path) if folders else None)
        force = path in forced or bool(outdated and record and record.method < METHOD)
        if record is None or _needs_reading(record, method, methods.any_given, force):
            result.assignments.append(Assignment(file, method, record))
        elif record.sidecar_problem or record.sidecars != sidecars_stamp(file.sidecars):
            result.assignments.append(Assignment(file, method, record, sidecars_only=True))
        else:
            result.unchanged.append(record)
    # The largest first, so that the run ends on small files and no core waits long for another.
    result.assignments.sort(key=lambda assignment: (-assignment.file.stamp.size, assignment.file.path))
    return result


def _needs_reading(record: VideoRow, method: Method, settings_given: bool, force: bool) -> bool:
    if not record.digest:
        return True
    if record.sampling != method.settings.sampling:
        return record.sampling == "keyframes"  # a quick pass never replaces a full one
    other_recipe = settings_given and record.recipe != method.recipe
    return force or record.retry or record.state == FileState.FAILED or other_recipe


def _earlier_records(files: dict[str, DiskFile], known: dict[str, VideoRow]) -> dict[str, VideoRow]:
    """The record of each file whose content the archive knows, at the same path or at one that the file has left."""
    earlier, strangers = {}, {}
    for path, file in files.items():
        content = Content(path, file.stamp)
        if path in known and content.matches(known[path]):
            earlier[path] = known[path]
        else:
            strangers[path] = content

    sizes = {files[path].stamp.size for path in strangers}
    vacated: dict[int, dict[str, list[VideoRow]]] = defaultdict(lambda: defaultdict(list))
    for path, record in known.items():
        if record.size in sizes and path not in earlier and (path in files or _has_left(record)):
            vacated[record.size][record.fingerprint].append(record)
    for path, content in strangers.items():
        if by_fingerprint := vacated.get(files[path].stamp.size):
            candidates = by_fingerprint[content.fingerprint or "?"]
            if (match := next((n for n, record in enumerate(candidates) if content.matches(record)), None)) is not None:
                earlier[path] = candidates.pop(match)
    return earlier


def _has_left(record: VideoRow) -> bool:
    stamp = stamp_of(record.path)
    return stamp is None or not Content(record.path, stamp).matches(record)
