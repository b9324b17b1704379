"""A small repository, and a plan that names its code."""

from tests.support.folders import git

ORDERS = """PAGE_SIZE = 100


def list_orders(store, customer):
    return sorted(store[customer], reverse=True)


def page(orders, number):
    return orders[number * PAGE_SIZE : (number + 1) * PAGE_SIZE]
"""
CODE = {
    "src/orders.py": ORDERS,
    "src/api/routes.py": "from orders import page\n",
    "src/admin/routes.py": "ADMIN = True\n",
    "docs/guide.md": "# Guide\n\nSee the [orders](../src/orders.py). <script>alert(1)</script>\n",
    ".gitignore": "dist/\n*.log\n",
}
PLAN = """# Export

Reuse `list_orders()` from [orders.py](../src/orders.py#L4-L5), and page as `src/orders.py:8` does.

`stream_orders()` in `src/orders.py` already yields rows.

Node.js clients and/or curl can call `GET /orders/export`. Look at `routes.py` and docs/guide.md.

| File | Action |
|---|---|
| `src/export.py` | CREATE |
| `src/orders.py` | UPDATE |
| `src/legacy_export.py` | DELETE |

- [ ] 1. Write `src/export.py`
- [ ] 2. Call it from `src/orders.py:40-52`
"""


def make_shop(agent, files=CODE):
    git(agent.folder, "init")
    for path, text in files.items():
        agent.write(text, path)
    commit(agent.folder)


def commit(folder, message="Work"):
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", message)
