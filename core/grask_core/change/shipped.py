"""The code that a session shipped.

A line is the session's if it is in the file now, it is new since the session began, and one of the
session's tool calls has its text. Git and the disk show the first two, the transcript the last.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from grask_core import clock, limits
from grask_core.change import git, kinds, path_rules, selection
from grask_core.change.attribution import Attribution, added_by
from grask_core.change.comparing import new_lines, tokens_of
from grask_core.change.git import GitFailed
from grask_core.change.hunks import Change
from grask_core.change.reader import WITHHELD, Reader, Rules, described, origin_of, readers_of
from grask_core.change.selection import Passage
from grask_core.change.source_text import split_lines
from grask_core.folders import Disk
from grask_core.session.reader import Transcript
from grask_core.types import Origin

_NOT_HERE = "The project is not on this machine, so its code is as the transcript recorded it."


def shipped_by(
    transcript: Transcript,
    new_edits: Collection[int],
    withheld_edits: Collection[int],
    rules: Rules,
    main_checkout: str | None = None,
) -> Change:
    """`main_checkout` is where the session's repository was, in case its worktree is gone."""
    edits = [edit.edit for edit in transcript.edits if edit.edit not in withheld_edits]
    if not edits:
        return Change()
    withheld = Attribution(transcript, withheld_edits)
    rules = rules._replace(withheld_names=withheld.names)
    origins = _origins(transcript, main_checkout and rules.current_path(main_checkout), rules)
    readers = [
        reader
        for origin in origins
        for reader in readers_of(origin, rules, transcript.git_branches, transcript.first_activity)
    ]
    new_edits = set(new_edits)
    if not readers:
        passages = list(_recorded(transcript, edits, rules))
        return _chosen(transcript, passages, new_edits)._replace(
            left_out=(_NOT_HERE,) * bool(passages)
        )
    own = Attribution(transcript, edits)
    found = {reader: _in_repository(reader, transcript, own, withheld, rules) for reader in readers}

    def new_line_count(reader: Reader) -> int:
        return sum(edit in new_edits for each in found[reader] for edit in each.added.values())

    # A session gives one question, so the place that has most of its new lines is enough.
    reader = max(readers, key=new_line_count)
    refused = {p: why for p, why in reader.left_out.items() if os.path.basename(p) in own.names}
    return _chosen(transcript, found[reader], new_edits)._replace(
        origin=reader.origin,
        left_out=(*reader.warnings, *described(refused)),
    )


def _chosen(transcript: Transcript, passages: list[Passage], new_edits: set[int]) -> Change:
    def with_turns(wants_new: bool) -> Iterator[Passage]:
        for passage in passages:
            turns = {
                place: transcript.edits[edit].turn
                for place, edit in passage.added.items()
                if (edit in new_edits) == wants_new
            }
            yield passage._replace(added=turns)

    earlier = selection.best_of(with_turns(False), limits.WORDS_CODE_CHARS)
    return Change(selection.best_of(with_turns(True)), earlier)


def _origins(transcript: Transcript, main_checkout: str | None, rules: Rules) -> list[Origin]:
    """The checkouts that the session worked in, and those inside them or of the same project."""
    disk = Disk()
    origins: dict[str, Origin] = {}
    folders = map(rules.current_path, filter(str.isprintable, transcript.folders))
    for folder in map(os.path.realpath, folders):
        origin = origin_of(folder, disk)
        if origin is None and not os.path.isdir(folder):
            origin = Origin(folder, main_checkout) if main_checkout else None
        elif origin is None and not any(_is_in(folder, top) for top in origins):
            is_scratch = origins and folder in limits.SCRATCH_FOLDERS
            origin = None if is_scratch else Origin(folder, folder)
        if origin:
            origins[origin.checkout] = origin
    projects = {origin.project for origin in origins.values()}
    named = (*transcript.touched, *transcript.looked_at[: limits.SEARCHED_FILES])
    folders = map(rules.current_path, dict.fromkeys(map(os.path.dirname, named)))
    for folder in folders if origins else ():
        origin = origin_of(folder, disk) if folder.isprintable() else None
        if origin and (origin.project in projects or any(_is_in(folder, t) for t in origins)):
            origins.setdefault(origin.checkout, origin)
    return list(origins.values())[: limits.SESSION_PLACES]


def _in_repository(
    reader: Reader, transcript: Transcript, own: Attribution, withheld: Attribution, rules: Rules
) -> list[Passage]:
    """Each file that has lines of the session's, with the edit that wrote each."""
    base, paths = None, _named_files(reader, transcript, own, rules)
    try:
        if reader.has_git:
            base = _commit_before(reader, transcript.first_activity)
            changed = git.changed_since(reader.top, base, reader.commit)
            # Git does not list an ignored file, and the user should hear why it was left out.
            if not reader.commit:
                reader.permitted(paths)
            sources = [path for path in changed if not kinds.why_not_by_name(reader.top, path)]
            paths = sorted(sources, key=lambda path: os.path.basename(path) not in own.names)
        paths = paths[: limits.CHANGED_FILES]
        files = reader.read(paths)
        added = new_lines(reader.read_at(base, paths), files)
    except GitFailed as failure:
        reader.warnings.append(f"No code was read, because {failure}.")
        return []
    passages = []
    for path, lines in files.items():
        if withheld.of_lines(path, added[path]):
            reader.left_out[path] = WITHHELD
        elif written := own.of_lines(path, added[path]):
            passages.append(selection.whole_file(path, lines, written))
    return passages


def _named_files(
    reader: Reader, transcript: Transcript, own: Attribution, rules: Rules
) -> list[str]:
    """The files that the tools named, less those of a repository inside this folder."""
    disk, found = Disk(), []
    folders = transcript.folders[: limits.SESSION_PLACES]
    named = [os.path.join(folder, path) for path in own.paths for folder in folders]
    named += (path for path in transcript.looked_at if os.path.basename(path) in own.names)
    current = map(rules.current_path, dict.fromkeys(named))
    for path in map(os.path.realpath, filter(os.path.isfile, current)):
        around = origin_of(os.path.dirname(path), disk)
        if _is_in(path, reader.top) and (around is None or around.checkout == reader.top):
            found.append(os.path.relpath(path, reader.top))
    return found


def _commit_before(reader: Reader, began: str | None) -> str | None:
    """The commit that the session started from, or None if it is older than every commit here."""
    tip = reader.commit or git.commit_named(reader.top, "HEAD")
    start = clock.parse(began)
    if tip is None or start is None:
        return tip
    second = int(start.timestamp())
    listing = ("rev-list", "--first-parent", "--timestamp", "-n9", f"--min-age={second}", tip)
    commits = [line.split() for line in git.lines(reader.top, *listing)]
    if not commits and git.is_shallow(reader.top):
        reader.warnings.append(
            "This shallow clone lacks the commit that the session started from, so old lines that "
            "it wrote out again may count as new."
        )
    # Git keeps whole seconds, so a commit of the same second may be the session's own.
    earlier = [commit for time, commit in commits if int(time) < second]
    return earlier[0] if earlier else commits[-1][1] if commits else None


def _recorded(transcript: Transcript, edits: list[int], rules: Rules) -> Iterator[Passage]:
    """The recorded patches, newest first, less those with a line that a later one removed."""
    folder, withheld = transcript.cwd or os.sep, rules.withheld_names
    denied = path_rules.denied([folder], rules.denied)
    removed: set[tuple[str, str]] = set()
    for edit in reversed(edits[-limits.RECORDED_EDITS :]):
        patches = [] if transcript.edits[edit].is_rewound else transcript.written(edit).patches
        for patch in patches:
            if not _is_in(patch.path, folder) or os.path.basename(patch.path) in withheld:
                continue
            if any(rule.match(patch.path) for rule in denied):
                continue
            path, lines = os.path.relpath(patch.path, folder), split_lines(patch.after)
            if kinds.why_not_by_name(folder, path) or kinds.why_not_by_content(path, lines):
                continue
            tokens = list(map(tokens_of, lines))
            added = dict.fromkeys((line.place for line in added_by(patch)), edit)
            gone = [place for place, each in enumerate(tokens) if (path, each) in removed]
            for start, end in zip([0, *(place + 1 for place in gone)], [*gone, len(lines)]):
                part = {place - start: edit for place in range(start, end) if place in added}
                yield Passage(path, patch.line and patch.line + start, lines[start:end], part)
            before = set(map(tokens_of, split_lines(patch.before)))
            removed.update((path, each) for each in before.difference(tokens) if each)


def _is_in(path: str, folder: str) -> bool:
    return f"{path}/".startswith(os.path.join(folder, ""))
