"""Generated plans, and random edits to any plan. Whether an edit changed the meaning is for the oracle to say."""

import re

from tests.compare.oracle import kinds_of_lines

WORDS = ["copy", "drop", "index", "table", "queue", "retry", "audit", "cache", "shard", "worker", "billing"]
WORDS += ["nightly", "export", "schema", "replica"]
_ITEM = r"^[ >]*(?:[-*+]|\d+[.)]) "


def generated_plan(chance):
    def words(least=2, most=7):
        return " ".join(chance.choices(WORDS, k=chance.randint(least, most)))

    def prose():
        extras = [f"**{words(1, 2)}**", f"`{words(1, 2)}`", f"[{words(1, 2)}](docs/{words(1, 1)})", "R&amp;D", "中文"]
        return f"{words()} {chance.choice(extras)} {words(1)} {chance.randint(2, 99)}. {words(1)}"

    def items(marker, indent=""):
        lines = []
        for _ in range(chance.randint(2, 4)):
            lines.append(f"{indent}{marker}{chance.choice([words(1, 2), prose()])}")
            if len(indent) < 4 and chance.random() < 0.3:
                lines.append(items("- ", indent + " " * (marker.index(" ") + 1)))
        return "\n".join(lines)

    def table():
        rows = [f"| {words(1, 2)} | {chance.randint(1, 9)} | {words(0, 4)} |" for _ in range(chance.randint(2, 4))]
        return "\n".join(["| Step | Days | Notes |", "|---|--:|---|", *rows])

    def code():
        return f"if {words(1, 1)}:\n    log({chance.randint(1, 9)})\n\n    {words(1, 1)}(rows)\nreturn"

    blocks = [
        lambda: f"{prose()}\n{prose()}",
        lambda: f"> {prose()}\n> {words()}",
        lambda: f"> [!NOTE]\n> {prose()}",
        lambda: items("- "),
        lambda: items("1. "),
        lambda: items("- [ ] "),
        lambda: f"1. {words()}\n\n   {prose()}\n\n   ```sh\n   {words()}\n   ```\n2. {words()}",
        table,
        lambda: f"```python\n{code()}\n```",
        lambda: "Run it:\n\n" + re.sub(r"(?m)^(?=.)", "    ", code()),
    ]
    chance.shuffle(blocks)
    sections = [f"## {words(1, 3)}\n\n{block()}\n" for block in blocks]
    todos = "".join(f"  - id: step{number}\n    content: {words()}\n    status: pending\n" for number in range(2))
    head = f"name: {words()}\nlimits:\n  web:\n    retries: 3\n  batch:\n    retries: 5\ntodos:\n{todos}"
    return f"---\n{head}---\n\n# Plan\n\n" + "\n".join(sections)


def _replacing(kinds, pattern, replacement):
    def mutation(chance, lines, kind_of):
        places = [
            (line, found)
            for line, kind in kind_of.items()
            if kind in kinds.split()
            for found in re.finditer(pattern, lines[line])
        ]
        if not places:
            return lines
        line, found = chance.choice(places)
        text = lines[line][: found.start()] + replacement(chance, found) + lines[line][found.end() :]
        return [*lines[:line], *text.split("\n"), *lines[line + 1 :]]

    return mutation


def _swap(chance, lines, kind_of):
    starts = [line for line, kind in kind_of.items() if kind != "p" and kind_of.get(line + 1) == kind]
    starts = [line for line in starts if "```" not in lines[line] + lines[line + 1]]
    line = chance.choice(starts) if starts else None
    return lines if line is None else [*lines[:line], lines[line + 1], lines[line], *lines[line + 2 :]]


def _column(change):
    def mutation(chance, lines, kind_of):
        rules = [line for line in range(1, len(lines)) if kind_of.get(line - 1) == "tr" and line not in kind_of]
        rules = [line for line in rules if re.fullmatch(r"(\|[ :-]+){2,}\|", lines[line])]
        if not rules:
            return lines
        rule, lines = chance.choice(rules), list(lines)
        column, line = chance.randrange(1, lines[rule].count("|")), rule - 1
        while line == rule or kind_of.get(line) == "tr":
            cells = re.split(r"(?<!\\)\|", lines[line])
            cells[column : column + 1] = change(chance, cells[column : column + 1], line == rule)
            lines[line] = "|".join(cells)
            line += 1
        return lines

    return mutation


def _rewrap(chance, lines, kind_of):
    def broken(chance, found):
        return "\n" + re.sub(r"[^>]", " ", re.match(rf"{_ITEM}|[ >]*", found.string)[0])

    return _replacing("p li", r"(?<=[a-z]{2}) (?=[a-z]{2})", broken)(chance, lines, kind_of)


ALL = "p h li tr pre yaml"
# Each of these is an edit of one unit, so no other may be marked.
LOCAL = {
    "word": _replacing(ALL, r"(?<= )[a-z]{4,}(?= )", lambda chance, _: chance.choice(WORDS)),
    "added word": _replacing("p h li pre", r"(?<=[a-z.])$", lambda chance, _: " " + chance.choice(WORDS)),
    "dropped word": _replacing(ALL, r"(?<=[a-z]) [a-z]+(?= [a-z])", lambda *_: ""),
    "number": _replacing(ALL, r"(?<=\w\W)\d+|(?<=[:|] )\d+", lambda _, found: found[0] + "00"),
    "emphasis": _replacing("p li tr", r"(?<= )[a-z]{4,}(?= )", lambda _, found: f"*{found[0]}*"),
    "link target": _replacing("p li tr", r"\]\([^)\s]+", lambda _, found: found[0] + "-v2"),
    "cell": _replacing("tr", r"(?<=\w) \|", lambda chance, _: f" {chance.choice(WORDS)} |"),
}
STRUCTURAL = {
    # The two parsers disagree about a `>` that is indented by four.
    "indentation": _replacing(
        "p li pre yaml", r"^ *(?=[^\s>])", lambda chance, _: " " * chance.choice([0, 1, 2, 4, 6])
    ),
    "nesting": _replacing(
        "li", r"^ *(?=[-*\d])", lambda chance, found: chance.choice([found[0][2:], found[0] + "   "])
    ),
    "quoting": _replacing("h", r"^(?=#)", lambda *_: "> "),
    "heading level": _replacing("h", r"^#", lambda *_: "##"),
    "dropped line": _replacing("li tr pre", r"^[^`]*\w[^`]*$", lambda *_: "\0"),
    "order": _swap,
    "new column": _column(
        lambda chance, cell, is_rule: [*cell, "---" if is_rule else " ".join(chance.sample(WORDS, 9))]
    ),
    "dropped column": _column(lambda *_: []),
}
COSMETIC = {
    "rewrapping": _rewrap,
    "padding": _column(lambda chance, cell, is_rule: [" " * chance.randint(1, 5) + "".join(cell) + "  "]),
    "renumbering": _replacing("li p", r"^(?P<indent> *)\d(?=\. )", lambda c, found: f"{found[1]}{c.randint(1, 9)}"),
    "tick": _replacing("li p", r"(?<=- )\[[ x]\] ", lambda _, found: "[x] " if found[0] == "[ ] " else "[ ] "),
    "todo": _replacing("yaml", r"status: pending", lambda *_: "status: completed"),
}
MUTATIONS = LOCAL | STRUCTURAL | COSMETIC


def mutated(chance, text, name):
    lines = MUTATIONS[name](chance, text.split("\n"), kinds_of_lines(text))
    return "\n".join(line for line in lines if line != "\0")
