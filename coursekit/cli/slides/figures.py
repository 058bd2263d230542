"""Runs in the slides' kernel: draws ordinary figures as SVG, with text that the back row can read."""

from io import StringIO
from typing import Any

from matplotlib.figure import Figure
from matplotlib.text import Text

ROOM = (1720, 820)  # the pixels that slides.css leaves a figure on a 1920 × 1080 screen
SMALLEST_TEXT = 26  # pixels on that screen
POINTS_PER_INCH = 72


def use_for_slides(shell: Any) -> None:
    formatter = shell.display_formatter
    shell.run_line_magic("matplotlib", "inline")
    # A chapter may set its own format, even in the cell that draws. That leaves this formatter alone.
    formatter.mimebundle_formatter.for_type(Figure, lambda figure: {"image/svg+xml": as_svg(figure)})
    shell.events.register("pre_run_cell", lambda _cell: formatter.formatters["image/png"].pop(Figure, None))


def as_svg(figure: Figure) -> str:
    pixels_per_inch = min(ROOM / figure.get_size_inches())
    smallest = SMALLEST_TEXT / pixels_per_inch * POINTS_PER_INCH
    for text in figure.findobj(Text):
        text.set_fontsize(max(float(text.get_fontsize()), smallest))
    svg = StringIO()
    figure.savefig(svg, format="svg", dpi=pixels_per_inch)
    return svg.getvalue()
