"""Where the page takes Mermaid from, in the order that it tries."""

import os
from functools import cache

from plancanvas.host.page_files import STATIC_DIR, VENDOR
from plancanvas.host.settings import MERMAID_VERSION, Settings

BUNDLED = f"{VENDOR}/mermaid-{MERMAID_VERSION}/mermaid.esm.min.mjs"
CDN_URL = f"https://cdn.jsdelivr.net/npm/mermaid@{MERMAID_VERSION}/dist/mermaid.esm.min.mjs"


@cache
def is_bundled() -> bool:
    return os.path.isfile(os.path.join(STATIC_DIR, BUNDLED))


def mermaid_sources(settings: Settings) -> list[str]:
    return [*filter(None, [settings.mermaid_url]), f"/static/{BUNDLED}" if is_bundled() else CDN_URL]
