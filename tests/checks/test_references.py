"""What exists is linked however it is written, and nothing is said to be missing that is no claim about a file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.checks import all_checks, references
from plancanvas.checks.all_checks import run_checks
from plancanvas.checks.finding import Finding
from plancanvas.checks.mentions import mentions_in
from plancanvas.compare.segments import Segmented
from plancanvas.plan.assets import Surroundings
from tests.support.folders import git
from tests.support.shop import CODE, commit

FILES = CODE | {
    "Makefile": "all:\n",
    ".github/workflows/ci.yml": "on: push\n",
    "app/(shop)/[id]/page.tsx": "export default function Page() {}\n",
    "文档/设计.md": "# 设计\n",
    "docs/说明.md": "# 说明\n",
    "web/cart.ts": "export class Cart {\n  total(items: Item[]): number {\n    return sum(items);\n  }\n}\n",
    "core/lib.rs": "pub(crate) async fn drain<T>(queue: T) {}\n",
    "core/server.go": "package core\n\nfunc (s *Server) Shutdown() {}\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop").resolve()
    git(root, "init")
    for path, text in (FILES | {"dist/app.js": "", ".env": "KEY=1"}).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    commit(root)
    (root / "src/fresh.py").write_text("def just_written():\n    pass\n")
    return root


def judged(root, text, format="markdown"):
    source = Segmented(text, format)
    mentions = mentions_in(source)
    found = run_checks(mentions, Surroundings.of(f"{root}/plans/plan.md", str(root), ""))
    links = {mention.span for mention in mentions if mention.form == "link"}
    assert all(source.quote(each.span) == each.text for each in found if each.span not in links)
    return found


def summary(root, text, *format):
    return [(each.status, each.path, *(each.lines or ())) for each in judged(root, text, *format)]


PLACES = [
    "See {}.",
    "- ({})",
    "| A | B |\n|---|---|\n| x | {} |",
    "> **{}**, then",
    "## On {}",
    "修改{}文件。",
    "1. a\n   - {}:",
]
SPELLINGS = ["`{path}{lines}`", "[it](../{path}{lines})", "[it](/{path}{lines})", "[it](file://{root}/{path}{lines})"]
SPELLINGS += ["`./{path}{lines}`", "`{root}/{path}{lines}`", "{path}{lines}"]
PLAIN = [path for path in (*FILES, "src/fresh.py") if path.isascii() and "(" not in path]


@settings(max_examples=200)
@given(*map(st.sampled_from, (PLAIN, SPELLINGS, PLACES, ["", ":1", "#L1", ":1-1", "#L1-L1", ":1:7"])))
def test_a_file_that_exists_is_linked_in_any_spelling_and_any_place(root, path, spelling, place, lines):
    written = spelling.format(path=path, lines=lines, root=root)
    assert summary(root, place.format(written)) == [("found", path, *((1, 1) if lines else ()))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "`app/(shop)/[id]/page.tsx` `文档/设计.md`",
            [("found", "app/(shop)/[id]/page.tsx"), ("found", "文档/设计.md")],
        ),
        (
            "`api/routes.py`, cart.ts, `fresh.py`",
            [("found", each) for each in ("src/api/routes.py", "web/cart.ts", "src/fresh.py")],
        ),
        ("`src/orders.py` (lines 4-5)", [("found", "src/orders.py", 4, 5)]),
        ("Lines 4-5 of `src/orders.py`", [("found", "src/orders.py", 4, 5)]),
        ("Change line 40 in src/orders.py.", [("missing", "src/orders.py", 40, 40)]),
        ("修改 `src/orders.py` 的第 4 至 5 行", [("found", "src/orders.py", 4, 5)]),
        ("Wrap it in `useMemo()` in `web/cart.ts`.", [("found", "web/cart.ts")]),
        ("Wrap `subtotal()` in `web/cart.ts`.", [("missing", "web/cart.ts"), ("found", "web/cart.ts")]),
        (
            "`src/orders.py:9` `src/orders.py:9-10`",
            [("found", "src/orders.py", 9, 9), ("missing", "src/orders.py", 9, 10)],
        ),
        ("Run `pytest -q src/orders.py src/none.py`", [("found", "src/orders.py")]),
        (
            "```\nsrc/\n├── api/\n│   ├── routes.py\n│   └── csv.py  # NEW\n└── unsure.py\n```",
            [("found", "src"), ("found", "src/api"), ("found", "src/api/routes.py"), ("new", "src/api/csv.py")],
        ),
        (
            "Call `Cart.total()`, `drain(q)` and Shutdown().",
            [("found", "web/cart.ts", 2, 2), ("found", "core/lib.rs", 1, 1), ("found", "core/server.go", 3, 3)],
        ),
        ("见docs/说明.md和 `@web/cart.ts`", [("found", "docs/说明.md"), ("found", "web/cart.ts")]),
        ("Update `response.json` handling. Change the name to `export.json`.", []),
        ("`src/orders.py::page`", [("found", "src/orders.py", 8, 8)]),
        ("`PAGE_SIZE` in `orders.py`", [("found", "src/orders.py", 1, 1), ("found", "src/orders.py")]),
        ("Call `just_written()` in `src/orders.py`", [("found", "src/fresh.py", 1, 1), ("found", "src/orders.py")]),
        ("Add `to_csv()` in `src/orders.py`", [("new", "src/orders.py"), ("found", "src/orders.py")]),
        ("Reuse the existing `to_csv()`.", [("missing", "")]),
        (
            "Create `src/a.py` and `src/b.py`.\n\nThen `a.py` runs.",
            [("new", "src/a.py"), ("new", "src/b.py"), ("new", "src/a.py")],
        ),
        (
            "New files:\n\n- `lib/a.py`\n\n`src/b.py` (new)\n\n新建 `src/c.py`",
            [("new", "lib/a.py"), ("new", "src/b.py"), ("new", "src/c.py")],
        ),
        ("Create a helper for that at `src/a.py`.", [("new", "src/a.py")]),
        ("Add a flag to `src/order.py`.", [("missing", "src/order.py")]),
        ("- Modify: `lib/a.py`", [("missing", "lib/a.py")]),
        ("Rename `web/cart.ts` to `web/basket.ts`.", [("found", "web/cart.ts"), ("new", "web/basket.ts")]),
        ("Move `web/cart.ts` → `core/cart.ts`", [("found", "web/cart.ts"), ("new", "core/cart.ts")]),
        ("Split it into `src/a.py` and `src/b.py`.", [("new", "src/a.py"), ("new", "src/b.py")]),
        ("#### [MODIFY] [orders.py](file:///home/sam/shop/src/orders.py#L4-L5)", [("found", "src/orders.py", 4, 5)]),
        ("#### [NEW] [a.py](file:///Users/sam/shop/src/a.py)", [("new", "src/a.py")]),
        ("Extract the parser into `src/a.py`.", [("new", "src/a.py")]),
        ("Add a migration `src/0002.py`.", [("new", "src/0002.py")]),
        ("Rename `page()` to `paginate()`.", [("found", "src/orders.py", 8, 8), ("new", "")]),
    ],
)
def test_examples(root, text, expected):
    assert summary(root, text) == expected


NO_CLAIMS = """
Node.js xterm.js `Next.js` and/or `and/or` I/O e.g. i.e.
`/orders/export` `/api/v1/orders.json` `@scope/pkg` `@/lib/a.js`
`lodash/fp.js` `github.com/a/b.go` https://example.com/src/a.py `example.com` `src/*.py` `src/**/a.py` `src/{a,b}.py`
`src/<name>.py` `src/[name].py` `src/.../a.py` `$HOME/src/a.py` `~/src/a.py` `dist/app.js` `dist/other.js` `src/run.log`
`.env` `v1.2.3` `application/json` `json.loads()` `print()` `self.page`
`origin/main` `12/26` `README.md` `src/foo.py`"""


@pytest.mark.parametrize("words", NO_CLAIMS.split())
def test_what_is_no_claim_about_a_file_gets_no_mark(root, words):
    # Words that could be a file's name are one where the plan says that it changes them.
    places = [place for place in PLACES if "修改" not in place or words not in ("`README.md`", "`lodash/fp.js`")]
    assert [each for place in places for each in summary(root, place.format(words))] == []


@pytest.mark.parametrize(
    "text",
    ["Such as `src/a.py`.", "If `src/a.py` exists, stop.", "There is no `src/a.py`.", "```sh\ncat src/a.py\n```"],
)
def test_an_example_a_condition_or_a_denial_claims_nothing(root, text):
    assert summary(root, text) == []


@pytest.mark.parametrize(
    "text", ["Write tests in {}.", "Implement paging in {}.", "Document it in {}.", "**Files:**\n\n- {}"]
)
def test_a_file_that_may_be_yet_to_write_is_missing_nowhere_in_the_plan(root, text):
    assert summary(root, text.format("`src/a.py`") + "\n\nThen `src/a.py` is run.") == []


@pytest.mark.parametrize("text", ["**Files:** `src/{}.py`", "- [ ] 1.2 Paging (`src/{}.py`)", "It is all in {}.py."])
def test_where_the_words_leave_it_open_only_a_slip_is_missing(root, text):
    for slip in ("order", "odrers", "all_orders"):
        assert [(each.status, each.nearest) for each in judged(root, text.format(slip))] == [
            ("missing", "src/orders.py")
        ]
    for other in ("invoices", "test_orders"):
        assert summary(root, text.format(other)) == []
    assert summary(root, text.format("all_orders") + "\n\nSee `src/orders.py`.") == [("found", "src/orders.py")]


def test_a_symbol_away_from_its_file_is_missing_only_if_it_is_a_slip(root):
    def missing(symbol):
        found = judged(root, f"In `src/orders.py`, the limit belongs to `{symbol}`.")
        return [(each.text, each.nearest) for each in found if each.status == "missing"]

    assert missing("list_all_orders") == [("list_all_orders", "list_orders")]
    assert missing("list_orders") == missing("export_invoices") == []


def test_a_path_with_a_middle_folder_left_out_is_found(root):
    assert summary(root, "See `(shop)/page.tsx`.") == [("found", "app/(shop)/[id]/page.tsx")]


def test_several_files_give_a_choice_unless_the_plan_names_one_in_full(root):
    assert [path for path, _ in judged(root, "`routes.py`")[0].candidates] == [
        "src/admin/routes.py",
        "src/api/routes.py",
    ]
    assert [(each.path, each.candidates) for each in judged(root, "`routes.py` is `src/api/routes.py`")] == [
        ("src/api/routes.py", ())
    ] * 2


def test_what_is_missing_comes_with_the_nearest(root):
    found = judged(root, "`src/order.py`, `src/cart.ts`, and `list_order()` in `src/orders.py`")
    assert [each.nearest for each in found] == ["src/orders.py", "web/cart.ts", "list_orders", ""]


def test_an_html_plan_names_code_too(root):
    text = (
        '<p>See <code>src/orders.py:4</code> and <a href="../web/cart.ts">the cart</a>.</p><script>"src/a.py"</script>'
    )
    assert summary(root, text, "html") == [("found", "src/orders.py", 4, 4), ("found", "web/cart.ts")]


def test_in_a_huge_repository_a_symbol_is_looked_for_only_in_named_files_and_never_said_to_be_gone(root, monkeypatch):
    monkeypatch.setattr(references, "MAX_SEARCHED_FILES", 1)
    text = "`page()`, `drain()` and the existing `to_csv()`. See `src/orders.py`."
    assert summary(root, text) == [("found", "src/orders.py", 8, 8), ("found", "src/orders.py")]


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from([*"`[]()/.:#-*<>\n |_\\%\t", "src", "orders.py", "L4", "0", "..", "file:", "--x", "的", "```"]),
        max_size=14,
    )
)
def test_any_text_is_only_data(root, pieces):
    source = Segmented("".join(pieces))
    for each in run_checks(mentions_in(source), Surroundings.of(f"{root}/plan.md", str(root), "")):
        assert not each.path.startswith(("/", "../"))
        assert each.status != "found" or (root / each.path).exists()


def test_the_findings_of_a_further_check_join_the_references_in_reading_order(root, monkeypatch):
    def check_ignored(mentions, around, files):
        ignored = [each for each in mentions if each.path and files.exists(each.path) and not files.has(each.path)]
        return [Finding(each.span, each.text, "missing") for each in ignored]

    monkeypatch.setattr(all_checks, "CHECKS", [*all_checks.CHECKS, check_ignored])
    found = judged(root, "See `Makefile`, `dist/app.js` and `web/cart.ts`.")
    assert [(each.text, each.status) for each in found] == [
        ("Makefile", "found"),
        ("dist/app.js", "missing"),
        ("web/cart.ts", "found"),
    ]
