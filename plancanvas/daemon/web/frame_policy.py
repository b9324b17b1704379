"""The headers that keep a plan inside its frame, and hold its requests to hosts that the person has not allowed.

Each `own` is this daemon as a source in a Content-Security-Policy. It is not 'self', which WebKit matches to nothing
in a sandbox. `hosts` are the allowed origins.
"""

from collections.abc import Callable, Collection

# The sandbox is a header as well as an attribute of the frame, so that it holds wherever the URL is opened.
# Without allow-same-origin the frame has no origin, and so cannot read the shell.
_SANDBOX = "sandbox allow-scripts allow-forms allow-modals allow-downloads"
# Only our reader opens links by itself. A plan's script could open any address in a new tab at the person's next click.
_READER_SANDBOX = f"{_SANDBOX} allow-popups allow-popups-to-escape-sandbox"


def reader_policy(own: Callable[[str], str], mermaid: list[str], hosts: Collection[str]) -> str:
    """Return the policy of the page that shows rendered blocks. No script of the plan runs there."""
    static = own("/static/")
    directives = [
        _READER_SANDBOX,
        "default-src 'none'",
        # Only the static folder, since the daemon also serves the scripts that lie beside the plan.
        " ".join(["script-src", static, *mermaid]),
        f"style-src {static} 'unsafe-inline'",
        " ".join(["img-src data:", own(""), *hosts]),
        f"connect-src {own('/picture/')}",
        "font-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        f"frame-ancestors {own('')}",
    ]
    return "; ".join(directives)


def plan_page_headers(own: str, hosts: Collection[str]) -> dict[str, str]:
    """Return the headers of an HTML plan and of the files beside it, whose scripts do run."""
    web = " ".join([own, *hosts])
    sockets = " ".join(origin.replace("http", "ws", 1) for origin in hosts)
    sources = f"'unsafe-inline' 'unsafe-eval' data: blob: {web} {sockets}"
    # Chromium also holds WebRTC, `preconnect` and `dns-prefetch` to this list. The policy above does not cover those.
    patterns = " ".join(["response-origin", *(f'"{origin}"' for origin in hosts)])
    return {
        "Content-Security-Policy": f"{_SANDBOX}; default-src {sources}; form-action {web}",
        "Connection-Allowlist": f"({patterns}); redirects=allow",
    }


def tab_policy(own: str) -> str:
    """Return the policy of the page that frames a linked file. `frame-src` keeps that file from navigating away."""
    return f"default-src 'none'; script-src {own}; style-src {own}; frame-src {own}; frame-ancestors 'none'"


# A picture that is opened in a tab of its own may be an SVG, whose script could navigate that tab anywhere.
PICTURE_TAB_POLICY = "sandbox; default-src data: 'unsafe-inline'; img-src 'self' data:; media-src 'self'"
