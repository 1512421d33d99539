"""The course's figures: one look, a text alternative for each, and credit for who computed it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
from IPython.display import Image, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

WIDTH_INCHES = 8.0
WIDTH_PIXELS = 800  # as shown; the image has a few more, to stay sharp
_DPI = 125


def panels(
    columns: int = 1, rows: int = 1, height: float = 3.3, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure of the course's width and its axes, row by row. `options` go to `subplots`."""
    figure = Figure(figsize=(WIDTH_INCHES, height), layout="constrained", facecolor="white")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def legend_beside(ax: Axes) -> None:
    """A legend to the right of the axes, where it covers no data."""
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def band(ax: Axes, x: ArrayLike, runs: ArrayLike, colour: str, label: str, **line: Any) -> None:
    """Draw the mean of `runs[run, x]`, and shade the range that holds the middle 80% of them."""
    low, high = np.percentile(np.asarray(runs), [10, 90], axis=0)
    ax.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    ax.plot(x, np.mean(np.asarray(runs), axis=0), color=colour, label=label, **line)


@dataclass(frozen=True, repr=False)
class Picture:
    """A figure, and a sentence that says what it shows to someone who cannot see it.

    `credit` says whose function computed it: pass on that of `own_or_reference`.
    """

    figure: Figure
    alt: str
    credit: str | Sequence[str] = ""

    @cached_property
    def png(self) -> bytes:
        if self.credit:
            text = self.credit if isinstance(self.credit, str) else "\n".join(self.credit)
            self.figure.supxlabel(text, x=0.995, ha="right", size=9, color="0.35", style="italic")
        buffer = io.BytesIO()
        self.figure.savefig(buffer, format="png", dpi=_DPI, metadata={"Software": None})
        return buffer.getvalue()

    def _ipython_display_(self) -> None:
        display(Image(self.png, width=WIDTH_PIXELS, alt=self.alt))
        # JupyterLab drops an image's alt text, so screen readers get it as hidden text.
        hidden = f'<span style="position:absolute;clip-path:inset(50%)">{escape(self.alt)}</span>'
        display({"text/html": hidden, "text/plain": f"Figure: {self.alt}"}, raw=True)
