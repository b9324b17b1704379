"""Takes secrets and absolute paths out of words that are about to be published."""

import os
import re

HIDDEN = "(hidden)"
# Chinese sets no space around a path or a URL, so only ASCII counts as part of the word before or after it.
_REVIEW_URL = re.compile(
    r"https?://[!-~]{0,300}?(?:#token=|#ticket=|/canvas/[0-9a-f]{12})(?:[\w#=&?/%-]|\.(?=\w))*", re.A
)
_SECRETS = re.compile(
    # Our own secrets are 32 random characters, so they have letters of both cases.
    r"(?<![\w-])(?=[\w-]{0,31}[A-Z])(?=[\w-]{0,31}[a-z])[\w-]{32}(?![\w-])"
    r"|(?<![\w-])(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[abp]-|AKIA|AIza)[\w-]{16,}"
    r"|(?i:(?<=token=)|(?<=ticket=)|(?<=secret=)|(?<=password=)|(?<=api_key=))[\w.%+/=-]+"
    r"|(?<=://)[^\s/@:]*:[^\s/@]+(?=@)",
    re.A,
)
_PATH_START = r"(?:(?<![A-Za-z0-9_./~…-])|(?<=\s-[A-Za-z])|(?<=\.\.\.))"
_NAME = r"[\w.@+%-]+"
_PATH = re.compile(rf"{_PATH_START}/({_NAME})(?:/{_NAME})+")
_WINDOWS_PATH = re.compile(rf"(?<![A-Za-z0-9])[A-Za-z]:(?:[\\/]{_NAME})+")
# A path from another machine starts in one of these.
_USUAL_TOPS = ("Users", "Volumes", "home", "mnt", "private", "root", "tmp", "var", "workspace", "workspaces")


def redacted(text: str, project: str, home: str) -> str:
    """Return the text with paths from the project or the home folder, and any other file by its name alone."""
    text = _SECRETS.sub(HIDDEN, _REVIEW_URL.sub("(link to the review)", text)).replace("file:///", "/")
    for folder, short in sorted([(project, "."), (home, "~")], key=lambda pair: -len(pair[0])):
        if folder.strip("/"):
            whole_folder = rf"{_PATH_START}{re.escape(folder.rstrip('/'))}(?![A-Za-z0-9_-]|\.\w)"
            text = re.sub(whole_folder, short, text)
    text = _WINDOWS_PATH.sub(lambda found: _last_name(found[0].replace("\\", "/")), text)
    return _PATH.sub(lambda found: _last_name(found[0]) if _is_top_folder(found[1]) else found[0], text)


def _is_top_folder(name: str) -> bool:
    """Return whether a path that starts so names a file. A route such as `/api/orders` does not."""
    return name in _USUAL_TOPS or os.path.isdir(f"/{name}")


def _last_name(path: str) -> str:
    return f"…/{path.rpartition('/')[2]}"
