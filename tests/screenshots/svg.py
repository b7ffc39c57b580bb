"""Captured terminal screens as an SVG image that needs no font or other file."""

import itertools
from html import escape
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

CELL_WIDTH, CELL_HEIGHT, PADDING = 9, 20, 14
FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"


class Palette(NamedTuple):
    background: str
    foreground: str
    # The first seven of the terminal's, then its bright black. The inbox uses no other.
    colours: list[str]


PALETTES = {
    "dark": Palette(
        "#1b1d25",
        "#d9dce5",
        ["#333", "#f07a85", "#95d089", "#e6c47c", "#7aa7f0", "#c49af2", "#74ccd6", "#5c6070"],
    ),
    "light": Palette(
        "#fcfcfa",
        "#2b2e36",
        ["#222", "#c4313d", "#257a36", "#946200", "#2458c4", "#8a3fc7", "#0c7684", "#a0a3ab"],
    ),
}


def as_svg(frames, columns, palette):
    """Each frame is the output of `tmux capture-pane -e`. They are drawn one below another."""
    width, height, shapes = columns * CELL_WIDTH + 2 * PADDING, -PADDING, []
    for frame in frames:
        lines = Text.from_ansi(frame).split()
        tall = len(lines) * CELL_HEIGHT + 2 * PADDING
        shapes += [
            f'<g transform="translate(0 {height + PADDING})">',
            f'<rect width="{width}" height="{tall}" rx="8" fill="{palette.background}"/>',
            *_shapes(lines, palette),
            "</g>",
        ]
        height += PADDING + tall
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="15">',
            *shapes,
            "</svg>\n",
        ]
    )


def _shapes(lines, palette):
    console = Console()
    for row, line in enumerate(lines):
        column = 0
        for text, style, _ in line.render(console):
            for kind, run in itertools.groupby(text, _kind):
                run = "".join(run)
                if run.strip() or (style and style.reverse):
                    yield _shape(kind, run, column, row, style, palette)
                column += cell_len(run)


def _kind(character):
    """Rules are drawn as shapes, because few fonts join them up."""
    return character if character in "─│▌╭╮╰╯" else "text"


def _shape(kind, text, column, row, style, palette):
    x, y = PADDING + column * CELL_WIDTH, PADDING + row * CELL_HEIGHT
    width = cell_len(text) * CELL_WIDTH
    number = style.color.number if style and style.color else None
    colour = palette.foreground if number is None else palette.colours[min(number, 7)]
    paint = f'fill="{colour}"' + (' opacity=".6"' if style and style.dim else "")
    boxes = {
        "─": (x, y + CELL_HEIGHT // 2, width, 1),
        "│": (x + CELL_WIDTH // 2, y, 1, CELL_HEIGHT),
        "▌": (x, y, CELL_WIDTH // 2, CELL_HEIGHT),
    }
    box = '<rect x="{}" y="{}" width="{}" height="{}" {}/>'
    if kind in boxes:
        return box.format(*boxes[kind], paint)
    if kind in "╭╮╰╯":
        middle = x + CELL_WIDTH // 2 + 0.5, y + CELL_HEIGHT // 2 + 0.5
        start, end = y + CELL_HEIGHT * (kind in "╭╮"), x + CELL_WIDTH * (kind in "╭╰")
        curve = f"M{middle[0]} {start}Q{middle[0]} {middle[1]} {end} {middle[1]}"
        return f'<path d="{curve}" fill="none" stroke="{colour}"/>'
    behind = ""
    if style and style.reverse:
        behind, paint = box.format(x, y, width, CELL_HEIGHT, paint), f'fill="{palette.background}"'
    weight = ' font-weight="bold"' if style and style.bold else ""
    weight += ' font-style="italic"' if style and style.italic else ""
    # Each character is placed by itself, so the grid holds in whatever font the reader has.
    starts = itertools.accumulate(
        (cell_len(character) * CELL_WIDTH for character in text), initial=x
    )
    places = " ".join(map(str, list(starts)[:-1]))
    return (
        f'{behind}<text x="{places}" y="{y + 15}" {paint}{weight} xml:space="preserve">'
        f"{escape(text)}</text>"
    )
