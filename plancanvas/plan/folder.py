"""Decides which files of a folder are the documents of its plan, and in what order they are read."""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from plancanvas.errors import Failure
from plancanvas.host.git import ask_git, paths_in, repository_of
from plancanvas.host.settings import MAX_DOCUMENTS, MAX_FOLDER_BYTES, MAX_FOLDER_FILES, MEGABYTE, PICTURE_ENDINGS
from plancanvas.plan.text_file import read_file, require_text, unreadable
from plancanvas.review.folder_text import is_placeholder, placeholder_for
from plancanvas.review.formats import FORMATS, ending_of

# `open` imports this module for a folder, so nothing is imported only for annotations.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# These files are text even with a NUL in them, as in UTF-16. If one were left out, it would escape the approval.
_TEXT_ENDINGS = {*FORMATS, ".yaml", ".yml", ".json", ".toml", ".xml", ".sql", ".csv", ".proto", ".graphql"}
# git looks this far for a NUL to decide whether a file is binary.
_SNIFFED_BYTES = 8000
# Documents are ordered by how their names start. All other names come last.
_READING_ORDER = [
    r"readme|index|overview|概述",
    r"proposal|brief|提案",
    r"requirements?|specs?|specification|prd|bugfix|需求",
    r"design|plan|architecture|设计|方案",
    r"research|data-model|quickstart",
    r"tasks?|todos?|任务",
]
_BAD_NAME_CHARACTER = re.compile("[\r\n\ud800-\udfff]")
# Editors, merges and operating systems leave these files beside a document. Hidden files are skipped anyway.
_LEFTOVER = re.compile(
    r"""
      .*~ | \#.*\# | .*\.(?i:bak|orig|rej|tmp)  # backups, and what a merge leaves
    | .*\.sw[opx] | 4913                        # Vim, which creates 4913 to test whether it can write
    | .*\.save(?:\.\d+)?                        # nano
    | .*___jb_(?:tmp|old|bak)___                # JetBrains
    | .*\.(?:vsctmp|crswap)                     # VS Code, and editors in a browser
    | .*\.tmp[.-]\d[\da-f.-]*                   # Claude Code, and others that add their process id
    | .*\.sb-[\da-f]{8}-\w{6}                   # macOS, which also makes a folder of that name
    | sed(?![a-z]{6})[A-Za-z\d]{6}              # sed -i
    | ~\$.*                                     # Microsoft Office
    | .*[:\uf03a](?:Zone\.Identifier|com\.[\w.]+)  # a file's origin or attributes, as Windows stores them in WSL
    | .*_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+(?:\.\w+)?  # git mergetool
    | (?i:desktop\.ini) | Icon\r                # a folder's looks, in Windows and macOS
    """,
    re.VERBOSE,
)
_SAVING_FOLDER = re.compile(r"\.sb-[\da-f]{8}-\w{6}/")
_OPEN_LESS = "Open the one folder or file that holds the plan."


def read_documents(folder: str) -> dict[str, bytes]:
    """Map each document's path, relative to the folder, to its content, in reading order."""
    documents, size = {}, 0
    for path in _listed(folder):
        if _is_leftover(path) or _leads_out(folder, path):
            continue
        content = _text_of(os.path.join(folder, path))
        if content is None:
            continue
        if _BAD_NAME_CHARACTER.search(path):
            raise Failure(
                "bad-name",
                f"{folder} holds {path!a}, whose name is not one line of UTF-8.",
                "Rename it.",
                path=ascii(path),
            )
        documents[path] = content
        size += len(content)
        if len(documents) > MAX_DOCUMENTS:
            raise Failure(
                "too-large",
                f"{folder} holds more than {MAX_DOCUMENTS} documents, the limit.",
                _OPEN_LESS,
                cause="too-many-documents",
                path=folder,
                limit=MAX_DOCUMENTS,
            )
        if size > MAX_FOLDER_BYTES:
            limit = MAX_FOLDER_BYTES // MEGABYTE
            raise Failure(
                "too-large",
                f"The documents in {folder} are over the limit of {limit} MB.",
                _OPEN_LESS,
                cause="file-too-large",
                path=folder,
                limit=limit,
            )
    if not documents:
        raise Failure(
            "no-documents",
            f"{folder} holds no text file that is neither hidden nor ignored by git.",
            "Write the plan there, then run `{cli} open {file}`.",
            path=folder,
        )
    if all(map(is_placeholder, documents.values())):
        # With nothing to show, the first file's error names the cause.
        file = os.path.join(folder, next(iter(documents)))
        require_text(file, read_file(file))
    return {path: documents[path] for path in sorted(documents, key=reading_place)}


def links_leading_out(folder: str) -> list[str]:
    """Return the links that are left out of the plan because they lead outside the folder or to a hidden file."""
    return sorted(path for path in _listed(folder) if _leads_out(folder, path))


def reading_place(path: str) -> list[tuple[int, str, str]]:
    """Return a document's sort key. The key depends on the path alone, so equal folders have equal hashes."""
    names = path.lower().split("/")
    return [
        (_rank(name, is_folder=depth < len(names)), _padded(name), given)
        for depth, (name, given) in enumerate(zip(names, path.split("/"), strict=True), 1)
    ]


def visible_files(folder: str, above: str = "") -> Iterator[str]:
    """Yield the relative path of each file that is not hidden, including links and files that git ignores."""
    try:
        with os.scandir(os.path.join(folder, above)) as found:
            entries = [entry for entry in found if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        # A subfolder that was deleted after its parent was listed holds no files. The plan itself is still there.
        if above:
            return
        raise
    for entry in sorted(entries, key=lambda entry: entry.is_dir(follow_symlinks=False)):
        if entry.is_dir(follow_symlinks=False):
            yield from visible_files(folder, f"{above}{entry.name}/")
        else:
            yield above + entry.name


def is_hidden(path: str) -> bool:
    """Return whether any name in the path starts with a dot, as `..` also does."""
    return any(name.startswith(".") for name in path.split("/"))


def _rank(name: str, is_folder: bool) -> int:
    """Return a name's place in the reading order. Other files follow the known names, and other folders come last."""
    other_file = len(_READING_ORDER)
    # Only prose is ranked by name: Kiro's `spec.json` is bookkeeping.
    if not is_folder and ending_of(name) not in FORMATS:
        return other_file
    for rank, start in enumerate(_READING_ORDER):
        if re.match(f"(?:{start})(?![a-z])", name):
            return rank
    return other_file + 1 if is_folder else other_file


def _padded(name: str) -> str:
    """Pad the numbers in a name with zeros, so that 2 sorts before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _listed(folder: str) -> Iterator[str]:
    """Yield the folder's files that are neither hidden nor ignored by git. Fail if there are too many."""
    known = _known_to_git(folder)
    try:
        for count, path in enumerate(visible_files(folder) if known is None else known, 1):
            if count > MAX_FOLDER_FILES:
                raise Failure(
                    "too-large",
                    f"{folder} holds more than {MAX_FOLDER_FILES:,} files, the limit.",
                    _OPEN_LESS,
                    cause="too-many-files",
                    path=folder,
                    limit=MAX_FOLDER_FILES,
                )
            yield path
    except OSError as error:
        raise unreadable(error.filename or folder, error) from None


def _known_to_git(folder: str) -> list[str] | None:
    """Return the files that git lists, or None if the folder is outside a repository or is itself ignored."""
    if not repository_of(folder):
        return None
    listing = ask_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listing is None or ask_git(os.path.dirname(folder), "check-ignore", "--", f"./{os.path.basename(folder)}"):
        return None
    return [path for path in paths_in(listing) if not is_hidden(path)]


def _leads_out(folder: str, path: str) -> bool:
    file = os.path.join(folder, path)
    return os.path.islink(file) and is_hidden(os.path.relpath(os.path.realpath(file), folder))


def _is_leftover(path: str) -> bool:
    return bool(_LEFTOVER.fullmatch(os.path.basename(path)) or _SAVING_FOLDER.search(path))


def _text_of(file: str) -> bytes | None:
    """Return the file's text, a placeholder if that is not UTF-8, or None if the file is no document."""
    ending = ending_of(file)
    if ending in PICTURE_ENDINGS or ending == ".pdf" or not os.path.isfile(file):
        return None
    content = b""
    try:
        if ending not in _TEXT_ENDINGS and _is_binary(file):
            return None
        content = read_file(file)
        require_text(file, content)
    except Failure as failure:
        if failure.code == "file-missing":
            return None
        if failure.code == "not-utf8":
            return placeholder_for(content)
        raise
    return content


def _is_binary(file: str) -> bool:
    try:
        with open(file, "rb") as opened:
            start = opened.read(_SNIFFED_BYTES)
    except OSError as error:
        raise unreadable(file, error) from None
    # PowerShell saves its scripts and its output as UTF-16.
    return 0 in start and not start.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
