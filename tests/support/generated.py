"""Plans made from a seed, for the tests whose real plans may not be there."""

import random


def _words(chance, count):
    return " ".join("".join(chance.choices("etaoinshrdlu", k=chance.randint(3, 8))) for _ in range(count))


def generated_markdown(seed, blocks=30):
    """Plain CommonMark with tables: nothing that docs/rendering.md lists as a departure."""
    chance = random.Random(seed)

    def inline():
        shapes = ["{}", "{}", "*{}*", "**{}**", "`{}`", "[{}](/to)", "\\*{}", "{} &amp; more", "***{}***"]
        return " ".join(chance.choice(shapes).format(_words(chance, 2)) for _ in range(chance.randint(1, 4)))

    def nested(marker, depth):
        inner = "\n\n".join(block(depth + 1) for _ in range(chance.randint(1, 2)))
        return marker + inner.replace("\n", "\n" + (marker if marker == "> " else " " * len(marker)))

    def block(depth):
        makers = [
            lambda: f"{'#' * chance.randint(1, 4)} {inline()}",
            lambda: f"{_words(chance, 1)} {inline()}\n{_words(chance, 1)} {inline()}",
            lambda: f"```\n{_words(chance, 3)}\n  {_words(chance, 2)}\n```",
            lambda: f"| {inline()} | {inline()} |\n|---|---|\n| {inline()} | {inline()} |",
            lambda: "\n".join(nested("- ", depth) for _ in range(2)),
            lambda: nested("1. ", depth),
            lambda: nested("> ", depth),
        ]
        return chance.choice(makers[: 4 if depth > 1 else None])()

    return "\n\n".join(block(0) for _ in range(blocks)) + "\n"


def generated_html(seed, parts=20):
    """With the selectors and layouts that an added element or attribute would disturb."""
    chance = random.Random(seed)
    rules = ["body > :last-child {padding: 9px}", "* + * {margin-top: 3px}", "body {display: grid; gap: 7px}"]
    rules += ["nav {border: 5px solid}", "div:nth-child(even) {display: flex}", "html > * {margin: 11px}"]
    shapes = ["<h2>{}</h2>", "<div><p>{}</p><p>x</p></div>", "<nav>{}</nav>", "<ul><li>{}<li>y</ul>"]
    shapes += ["<table><tr><td>{}<td>z</table>", "<details open><summary>{}</summary>more</details>"]
    body = "\n".join(chance.choice(shapes).format(_words(chance, 6)) for _ in range(parts))
    return f"<!doctype html>\n<style>{' '.join(chance.sample(rules, 4))}</style>\n<body>\n{body}\n</body>\n"
