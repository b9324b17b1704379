"""Block edits, alone and together, do what was asked and nothing else. cmark-gfm says what the text then is."""

import random
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from plancanvas.edits.combining import combine
from plancanvas.edits.edit import Edit, Proposal, with_edits
from plancanvas.edits.proposals import edit_for, move_for
from tests.compare.oracle import split
from tests.support import CORPUS, needs_corpus
from tests.support.rendering import document_of

INTRO = "By hand it takes a while:\n- install\n- configure\n\nThis does it in one step.\n"
STEPS = "1. Keep logs for 30 days.\n2. Retry.\n3. Warm up.\n4. Switch over.\n"
TASKS = "- [ ] Keep logs for 30 days\n- [x] Retry\n"


def on_lines(document, first, last, change):
    start, end = document.source.line_starts[first - 1], document.source.line_starts[last] - 1
    return Proposal(edit_for(document, start, end, change(document.source.text[start:end]), "block"))


def strike(first, last=None):
    return lambda document: on_lines(document, first, last or first, lambda old: "")


def add(first, last, text):
    return lambda document: on_lines(document, first, last, lambda old: f"{old}\n{text}")


def edit_line(line, old, new):
    return lambda document: on_lines(document, line, line, lambda text: text.replace(old, new))


def tick(line):
    return edit_line(line, "[ ]", "[x]")


def move(first, last, farthest):
    return lambda document: move_for(document, first, last, farthest)


def retype(old, new):
    def propose(document):
        start = document.source.text.index(old)
        return Proposal(edit_for(document, start, start + len(old), new, "source"))

    return propose


def made(text, *asked):
    """Return the text with all the edits, or the indexes of those that clash."""
    document = document_of(text)
    edits, clashing = combine(document, {index: each(document) for index, each in enumerate(asked)})
    return clashing or with_edits(text, edits)


@pytest.mark.parametrize(
    ("text", "asked", "expected"),
    [
        (INTRO, [move(5, 5, 2)], "By hand it takes a while:\n\nThis does it in one step.\n\n- install\n- configure\n"),
        (INTRO, [move(3, 3, 2)], INTRO.replace("install\n- configure", "configure\n- install")),
        (STEPS, [move(4, 4, 1)], "1. Switch over.\n2. Keep logs for 30 days.\n3. Retry.\n4. Warm up.\n"),
        (
            STEPS,
            [retype("30", "60"), move(2, 2, 1)],
            "1. Retry.\n2. Keep logs for 60 days.\n3. Warm up.\n4. Switch over.\n",
        ),
        ("1. a\n2. b\n3. c\n", [add(2, 2, "3. new"), move(3, 3, 2)], "1. a\n2. c\n3. b\n4. new\n"),
        (STEPS, [strike(1), add(2, 2, "3. Check.")], "1. Retry.\n2. Check.\n3. Warm up.\n4. Switch over.\n"),
        ("Steps:\n1. a\n2. b\n", [strike(2)], "Steps:\n1. b\n"),
        ("1. a\n2. b\n", [strike(1), add(1, 1, "2. new")], "1. new\n2. b\n"),
        ("1. a\n1. b\n1. c\n", [strike(1), add(3, 3, "2. new")], "1. b\n1. c\n1. new\n"),
        ("1. a\n2. b\n\nRun it.\n\n3. c\n", [strike(1)], "1. b\n\nRun it.\n\n2. c\n"),
        ("1. a\n\nOr:\n\n1. b\n", [strike(3)], "1. a\n\n2. b\n"),
        ("1. a\n5. b\n\nEnd\n\nMore\n", [strike(4)], "1. a\n5. b\n\nMore\n"),
        ("8. a\n9. b\n   - c\n", [add(1, 1, "9. new")], "8. a\n9. new\n10. b\n    - c\n"),
        ("9. a\n10. b\n    - c\n", [strike(1)], "9. b\n   - c\n"),
        ("- a\n\nOr:\n\n- b\n", [move(3, 3, 1)], "Or:\n\n- a\n\n* b\n"),
        ("- a\n- b\n\nOr:\n\n- c\n", [move(4, 4, 1), strike(2)], "Or:\n\n- a\n\n* c\n"),
        ("One\n```\nx\n```\nTwo\n", [strike(2, 4)], "One\n\nTwo\n"),
        ("> One\n> ```\n> x\n> ```\n> Two\n", [strike(2, 4)], "> One\n>\n> Two\n"),
        ("```\nx\n```\nTwo\n", [add(1, 3, "\nOne")], "```\nx\n```\n\nOne\n\nTwo\n"),
        ("# A\n- a\n- b\n", [move(3, 3, 2), add(1, 3, "\n# B")], "# A\n- b\n- a\n\n# B\n"),
        ("- a\n- b\n", [move(1, 1, 2), add(1, 2, "\nEnd"), add(1, 1, "- c")], "- b\n- a\n- c\n\nEnd\n"),
        ("1. a\n2. b", [move(2, 2, 1), add(1, 1, "2. new")], "1. b\n2. a\n3. new"),
        (TASKS, [tick(1), retype("30", "60")], "- [x] Keep logs for 60 days\n- [x] Retry\n"),
        (TASKS, [tick(1), edit_line(1, "30", "60"), move(1, 1, 2)], "- [x] Retry\n- [x] Keep logs for 60 days\n"),
        (TASKS, [edit_line(2, "[x]", "[ ]"), retype("Retry", "Go")], "- [ ] Keep logs for 30 days\n- [ ] Go\n"),
        ("> 1. [ ] a", [tick(1), retype("a", "b"), add(1, 1, "> 2. [ ] c")], "> 1. [x] b\n> 2. [ ] c"),
        (TASKS, [tick(1), strike(1)], {0, 1}),
        (TASKS, [edit_line(1, "30", "90"), retype("30", "60")], {0, 1}),
        (STEPS, [move(2, 2, 1), move(3, 3, 2)], {0, 1}),
        (STEPS, [strike(1), retype("30", "60"), strike(3)], {0, 1}),
        (STEPS, [retype("days.\n2. Retry", "x"), move(2, 2, 1)], {0, 1}),
    ],
)
def test_examples(text, asked, expected):
    assert made(text, *asked) == expected


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- a\n\nRun:\n\n    make\n", (3, 3, 1)),
        ("One\n\n```\nnever closed\n", (3, 4, 1)),
        ("- 1. a\n  2. b\n", (2, 2, 1)),
        ("One\n\nTwo\n", (1, 1, 9)),
    ],
)
def test_a_move_that_cannot_keep_blocks_apart_is_refused(text, lines):
    assert move_for(document_of(text), *lines) is None


@pytest.mark.parametrize("ending", ["", "\n"])
def test_edits_of_plain_text_are_made_exactly(ending):
    chance = random.Random(1)
    for _ in range(1000):
        text = "".join(chance.choices("ab\n", k=12)) + "c" + ending
        cuts = sorted(chance.sample(range(len(text) - len(ending) + 1), 4))
        edits = [Edit(*cuts[at : at + 2], "".join(chance.choices("x\n", k=chance.randrange(3)))) for at in (0, 2)]
        together, clashing = combine(document_of(text, "text"), {edit: Proposal(edit) for edit in edits})
        assert (with_edits(text, together), clashing) == (with_edits(text, edits), set()), (text, edits)


@dataclass(eq=False)
class Block:
    """An element of cmark-gfm's HTML. The test edits this tree, and the product edits the text."""

    tag: str
    first: int = 0
    last: int = 0
    children: list = field(default_factory=list)

    def walk(self):
        for child in self.children:
            if isinstance(child, Block):
                yield self, child
                yield from child.walk()

    def shape(self):
        """A blank line between items only wraps their text in paragraphs, and a list goes with its last item."""
        inside = [each.shape() if isinstance(each, Block) else each for each in self.children]
        inside = [each[1] if self.tag == "li" and each[:1] == ("p",) else each for each in inside if each]
        return (self.tag, *inside) if inside or self.tag == "hr" else None


class Tree(HTMLParser):
    TAGS = ("p", "li", "ul", "ol", "pre", "blockquote", "table", "tr", "hr", "h1", "h2", "h3", "h4", "h5", "h6")

    def __init__(self, text):
        super().__init__()
        self.lines, self.open = text.split("\n"), [Block("body")]
        self.feed(cmarkgfm.markdown_to_html_with_extensions(split(text)[1], Options.CMARK_OPT_SOURCEPOS, ["table"]))
        self.root = self.open[0]

    def handle_starttag(self, tag, attrs):
        if tag in self.TAGS:
            first, _, last, column = map(int, re.findall(r"\d+", dict(attrs).get("data-sourcepos", "0 0 0 1")))
            last -= column == 0
            while last > first and not self.lines[last - 1].strip("> "):
                last -= 1
            self.open[-1].children.append(Block(tag, first, last))
            self.open.append(self.open[-1].children[-1])

    def handle_endtag(self, tag):
        if tag in self.TAGS:
            self.open.pop()

    def handle_data(self, data):
        children, words = self.open[-1].children, "".join(data.split())
        if words:
            children.append((children.pop() if children and isinstance(children[-1], str) else "") + words)


def generated_plan(chance):
    """Blocks that touch wherever Markdown lets them, lists of every style, and words that each occur once."""
    words = (f"w{number}x" for number in range(10_000))

    def listed(depth):
        sign, start, gap = chance.choice("--*..)"), chance.choice([1, 1, 1, 8]), chance.choice(["\n", "\n", "\n\n"])
        items = []
        for number in range(1 if depth else start, (1 if depth else start) + chance.randint(2, 4)):
            marker = f"{number}{sign} " if sign in ".)" else f"{sign} "
            body = chance.choice(["", "", f"\n{next(words)}", f"\n\n{next(words)}", f"\n```\n{next(words)}\n```", None])
            if body is None:
                body = "" if depth else f"\n{listed(1)}"
            items.append(marker + re.sub(r"\n(?!\n)", "\n" + " " * len(marker), next(words) + body))
        return gap.join(items)

    makers = [
        lambda: f"{next(words)} {next(words)}",
        lambda: f"{next(words)}\n{next(words)}:",
        lambda: f"## {next(words)}",
        lambda: f"```\n{next(words)}\n\n1. {next(words)}\n```",
        lambda: f"\n| {next(words)} |\n|---|\n| {next(words)} |\n| {next(words)} |\n",
        lambda: "> " + listed(1).replace("\n", "\n> ") + "\n",
        lambda: listed(0),
        lambda: listed(0),
    ]
    text, was_list = "", False
    for index in chance.choices(range(len(makers)), k=10):
        is_list = index >= 6
        text += f"\n{next(words)}\n\n" if is_list and was_list else ""
        block = makers[index]()
        is_apart = (was_list and index < 2) or block.startswith("8") or chance.random() < 0.5
        text, was_list = f"{text}{chr(10) if is_apart else ''}{block}\n", is_list
    return text.lstrip("\n")


class Person:
    """Makes random edits that do not contradict each other, and keeps the tree that they should give."""

    def __init__(self, text, chance):
        self.text, self.chance, self.document = text, chance, document_of(text)
        self.root, self.lines = Tree(text).root, text.split("\n")
        self.proposals, self.moves, self.additions, self.struck, self.refused = [], [], [], [], 0
        self.touched = []
        known = {(block.first, block.last) for block in self.document.blocks}
        self.blocks = [
            (parent, block)
            for parent, block in self.root.walk()
            if (parent is self.root and (block.first, block.last) in known)
            or (
                block.tag == "li"
                and len(re.findall(r"(?:^|(?<=\s))(?:[-*+]|\d+[.)]) ", self.lines[block.first - 1])) == 1
            )
        ]
        near = chance.randrange(len(self.blocks))
        self.blocks = self.blocks[max(near - 5, 0) : near + 5]

    def is_struck(self, first, last):
        return any(block.first <= last and first <= block.last for _, block in self.struck)

    def ask(self, proposal, first, last):
        self.proposals.append(proposal)
        self.touched.append((first, last))

    def strike(self, parent, block):
        is_free = not any(block.first <= last and first <= block.last for first, last in self.touched)
        # What is left of a list that has lost all its items, or stood between two lists, is shown by the examples.
        is_last = sum(each is parent for each, _ in self.struck) == len(parent.children) - 1
        if is_free and block.tag == "li" and not is_last:
            self.ask(strike(block.first, block.last)(self.document), block.first, block.last)
            self.struck.append((parent, block))

    def add(self, parent, block):
        word = f"new{len(self.proposals)}"
        marker = re.match(r"[\s>]*\S+ ", self.lines[block.first - 1])
        if not self.is_struck(block.first, block.last) and (marker or block.tag != "li"):
            text = marker[0] + word if block.tag == "li" else f"\n{word}"
            self.ask(add(block.first, block.last, text)(self.document), block.first, block.last)
            self.additions.append((parent, block, Block("li" if block.tag == "li" else "p", children=[word])))

    def retype(self, parent, block):
        once = [
            word for word in re.findall(r"\b[a-z]\w{2,}\b", self.lines[block.first - 1]) if self.text.count(word) == 1
        ]
        owners = [
            each
            for _, each in self.root.walk()
            if once and any(once[0] in str(own) for own in each.children if isinstance(own, str))
        ]
        if (
            len(owners) == 1
            and str(self.root.shape()).count(once[0]) == 1
            and not self.is_struck(block.first, block.first)
        ):
            self.ask(retype(once[0], "RETYPED")(self.document), block.first, block.first)
            owners[0].children = [
                each.replace(once[0], "RETYPED") if isinstance(each, str) else each for each in owners[0].children
            ]

    def move(self, parent, block):
        peers = [each for own, each in self.blocks if own is parent and each is not block]
        if not peers:
            return
        other = self.chance.choice(peers)
        low, high = min(block.first, other.first), max(block.last, other.last)
        if any(own is parent and first <= high and low <= last for own, first, last in self.moves):
            return
        if self.is_struck(parent.first, parent.first) and self.is_struck(low, low):
            return
        if any(each.first <= low and high <= each.last for _, each in self.struck):
            return
        proposal = move_for(self.document, block.first, block.last, other.first if other.first == low else other.last)
        if proposal is None:
            self.refused += 1
            return
        self.proposals.append(proposal)
        self.touched += [(parent.first, parent.first), (block.first, block.first)]
        self.moves.append((parent, low, high))
        place = parent.children.index(other)
        parent.children.remove(block)
        parent.children.insert(place, block)

    def expected(self):
        for parent, block, new in reversed(self.additions):
            parent.children.insert(parent.children.index(block) + 1, new)
        for parent, block in self.struck:
            parent.children.remove(block)
        return self.root.shape()


def counts_up(text):
    """Return whether every numbered list counts up by one, or repeats one number."""
    tree = Tree(text)
    for _, block in tree.root.walk():
        found = [
            re.match(r"[\s>]*(\d+)[.)]", tree.lines[item.first - 1]) for item in block.children if block.tag == "ol"
        ]
        numbers = [int(each[1]) for each in found if each]
        if len(set(numbers)) > 1 and numbers != list(range(numbers[0], numbers[0] + len(numbers))):
            return False
    return True


def edit_at_random(text, chance):
    person = Person(text, chance)
    for action in chance.choices([person.strike, person.add, person.retype, person.move, person.move], k=6):
        action(*chance.choice(person.blocks))
    edits, clashing = combine(person.document, dict(enumerate(person.proposals)))
    result = with_edits(text, edits)
    about = [(text[edit.start : edit.end], edit.new) for edit, _ in person.proposals]
    assert not clashing, about
    assert Tree(result).root.shape() == person.expected(), about
    assert counts_up(result) or not counts_up(text), about
    for proposal in person.proposals:
        if proposal.swap:
            # An agent that makes a move by hand, from its `old` and `new`, gets what `apply` would write.
            assert proposal.edit.made_in(text) == with_edits(text, combine(person.document, {0: proposal}).edits)
    return len(person.proposals), len(person.moves), person.refused


def test_on_generated_plans():
    chances = [random.Random(seed) for seed in range(120)]
    asked, moves, refused = map(
        sum, zip(*(edit_at_random(generated_plan(each), each) for each in chances), strict=True)
    )
    print(f"{asked} edits, of which {moves} moves; {refused} moves refused")
    assert asked > 400
    assert refused < 0.05 * moves


@needs_corpus
def test_on_real_plans():
    texts = [document_of(plan.read_bytes()).source.text for plan in sorted(CORPUS.glob("plans/*.md"))]
    # The page departs from cmark-gfm on cards, and on a fence inside one of the same length.
    texts = [text for text in texts if reads_alike(text)]
    chance = random.Random(1)
    asked, moves, refused = map(sum, zip(*(edit_at_random(text, chance) for text in texts * 2), strict=True))
    print(f"{len(texts)} plans: {asked} edits, of which {moves} moves; {refused} moves refused")
    assert asked > 100
    assert refused < 0.05 * moves


def reads_alike(text):
    starts = [block.first for block in document_of(text).blocks][bool(split(text)[0]) :]
    return starts == [block.first for block in Tree(text).root.children if isinstance(block, Block)]
