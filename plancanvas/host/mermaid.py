"""Lists the addresses from which the page loads Mermaid, in the order that it tries them."""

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
    default = f"/static/{BUNDLED}" if is_bundled() else CDN_URL
    return [settings.mermaid_url, default] if settings.mermaid_url else [default]
