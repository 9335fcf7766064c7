"""The pooled figures as pictures. Only this module needs Matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from playstate.core.arrays import runs
from playstate.evaluate import tubes
from playstate.evaluate.frames import frame_length
from playstate.evaluate.pairing import IS_PAIRED, offset
from playstate.evaluate.ratios import Figures
from playstate.evaluate.scope import Comparison, pool
from playstate.evaluate.stoppages import CLOSE_S

_BLUE, _ORANGE, _GREY, _PALE = "#0072b2", "#d55e00", "#8c8c8c", "#e8e8e8"
_MOST_TIMELINES = 12


def status_plots(figures: Figures, comparisons: Sequence[Comparison]) -> dict[str, Figure]:
    pooled, compared = figures["pooled"], pool(comparisons)
    plots = {
        "frames": _frames(figures["matches"]),
        "timeline": _timelines(compared["frames"]),
        "stoppages": _stoppages(pooled["stoppages"]),
        "offsets": _offsets(compared["stoppages"].filter(IS_PAIRED)),
    }
    return plots | (
        {"bland_altman": _bland_altman(pooled["distance"])} if pooled["distance"] else {}
    )


def action_plots(figures: Figures) -> dict[str, Figure]:
    pooled = figures["pooled"]
    return {
        "precision_recall": _curves(pooled["average_precision"]),
        "confusion": _confusion(pooled["working_point"]["confusion"]),
        "counts": _counts(pooled["working_point"]["classes"]),
    }


def _figure(title: str, height: float, rows: int = 1, columns: int = 1, **shared: Any) -> Any:
    figure = Figure(figsize=(10, height), dpi=130, layout="constrained")
    figure.suptitle(title)
    axes = figure.subplots(rows, columns, squeeze=False, **shared).ravel()
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _frames(matches: Figures) -> Any:
    figure, (axes,) = _figure("Frame accuracy, and its gain in knowledge", 2 + 0.25 * len(matches))
    accuracy, guess = (
        np.array([match["frames"][key] for match in matches.values()], float)
        for key in ("accuracy", "in_play_share")
    )
    places = range(len(matches))
    axes.hlines(places, guess, accuracy, color=_PALE, linewidth=4)
    axes.plot(guess, places, "o", color=_GREY, label="Always in play", clip_on=False)
    axes.plot(accuracy, places, "o", color=_BLUE, label="As found", clip_on=False)
    axes.set_yticks(places, list(matches), parse_math=False)
    axes.set(xlim=(0, 1), ylim=(len(matches) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _timelines(frames: pl.DataFrame) -> Any:
    periods = list(frames.partition_by("match", "period", as_dict=True).items())[:_MOST_TIMELINES]
    figure, axes = _figure("When the ball was dead", 1.3 + 1.1 * len(periods), len(periods))
    for each, ((match, period), rows) in zip(axes, periods, strict=True):
        rows = rows.sort("time")
        time = rows["time"].to_numpy()
        # Frames on either side of a span that is not scored are not one run.
        part = np.cumsum(np.diff(time, prepend=time[0]) > 1.5 * frame_length(time))
        for mask, lane, colour in (
            (np.ones(len(time), bool), (-0.5, 2), "#f4f4f4"),
            (~rows["true"].to_numpy(), (0.6, 0.8), _BLUE),
            (~rows["found"].fill_null(True).to_numpy(), (-0.4, 0.8), _ORANGE),
            (rows["found"].is_null().to_numpy(), (-0.4, 0.8), _GREY),
        ):
            spans = np.concatenate([runs(mask & (part == n)) for n in range(part[-1] + 1)])
            starts, ends = time[spans[:, 0]] / 60, time[spans[:, 1] - 1] / 60
            each.broken_barh(np.c_[starts, ends - starts], lane, color=colour, linewidth=0)
        each.set_yticks([0, 1], ["Found", "True"])
        each.set_title(f"{match}, period {period}", loc="left", fontsize=10, parse_math=False)
    axes[-1].set_xlabel("Minutes (dark grey is unknown, white is not scored)")
    return figure


def _stoppages(stoppages: Figures) -> Any:
    figure, axes = _figure("Stoppages over 2 s, paired at an IoU of 0.5", 4, columns=2)
    for each, key in zip(axes, ("by_length", "by_restart"), strict=True):
        _tally_bars(each, stoppages[key])
        each.set_title(key.replace("_", " ").capitalize())
    _legend(figure, axes[0])
    return figure


def _counts(classes: Figures) -> Any:
    title = f"Actions at a score of {tubes.WORKING_SCORE} and an IoU of {tubes.WORKING_OVERLAP}"
    figure, (axes,) = _figure(title, 5.5)
    _tally_bars(axes, classes)
    _legend(figure, axes)
    return figure


def _tally_bars(axes: Any, groups: Figures) -> None:
    places = np.arange(len(groups))
    kinds = (("true_positives", _BLUE), ("false_positives", _ORANGE), ("missed", _GREY))
    for step, (key, colour) in enumerate(kinds, -1):
        counts = [each[key] for each in groups.values()]
        label = key.replace("_", " ").capitalize()
        bars = axes.barh(places + 0.28 * step, counts, 0.28, color=colour, label=label)
        axes.bar_label(bars, padding=2, fontsize=8)
    axes.set_yticks(places, list(groups))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()


def _legend(figure: Figure, axes: Any) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=4, frameon=False)


def _offsets(pairs: pl.DataFrame) -> Any:
    title = "Offsets of paired stoppages, with ±2 s shaded"
    figure, axes = _figure(title, 3.5, columns=2, sharex=True, sharey=True)
    for each, edge in zip(axes, ("start", "end"), strict=True):
        late = pairs.select(offset(edge)).to_series().to_numpy()
        reach = np.ceil(np.abs(late).max(initial=2 * CLOSE_S))
        each.axvspan(-CLOSE_S, CLOSE_S, color=_PALE)
        each.hist(late, np.arange(-reach, reach + 0.1, 0.5), color=_BLUE)
        each.set(xlabel=f"Found {edge} less true {edge}, s", ylabel="Stoppages")
        each.yaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _bland_altman(distance: Figures) -> Any:
    title = "Each player's distance in play, with the bias and 95% limits of agreement"
    figure, axes = _figure(title, 4, columns=2, sharex=True, sharey=True)
    players = pl.DataFrame(distance["players"])
    panels = (
        ("model", "found_m", "As found"),
        ("naive", "naive_m", f"Total distance × {distance['naive_share']:.1%}"),
    )
    for each, (kind, column, name) in zip(axes, panels, strict=True):
        true, estimate = players["true_m"], players[column]
        each.axhline(0, color=_GREY, linewidth=0.8)
        each.plot((true + estimate) / 2, estimate - true, "o", color=_BLUE, alpha=0.6)
        for key, style in (("bias_m", "-"), ("lower_limit_m", "--"), ("upper_limit_m", "--")):
            if distance[kind][key] is not None:
                each.axhline(distance[kind][key], color=_ORANGE, linestyle=style, linewidth=1)
        each.set(title=name, xlabel="Mean of estimate and truth, m")
    axes[0].set_ylabel("Estimate less truth, m")
    return figure


def _curves(by_overlap: Figures) -> Any:
    figure, axes = _figure("Precision and recall", 5.5, 2, 4, sharex=True, sharey=True)
    for (least, figures), colour in zip(by_overlap.items(), (_BLUE, _ORANGE), strict=True):
        for each, (action, score) in zip(axes, figures["ap"].items(), strict=True):
            each.set(title=action, xlim=(0, 1), ylim=(0, 1.03))
            if score is None:
                continue
            precision, recall = figures["curves"][action].values()
            points = [0, *recall, *recall[-1:]], [*precision[:1], *precision, 0]
            each.step(*points, where="pre", color=colour, label=f"IoU {least}: AP {score:.2f}")
            each.legend(fontsize=8, frameon=False)
    figure.supxlabel("Recall")
    figure.supylabel("Precision")
    return figure


def _confusion(confusion: Figures) -> Any:
    figure, (axes,) = _figure("Confusion of actions, shaded by the share of each row", 6.5)
    counts = np.array([list(row.values()) for row in confusion.values()])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
    axes.set_xticks(range(len(counts)), list(confusion))
    axes.set_yticks(range(len(counts)), list(confusion))
    axes.set(xlabel="Found", ylabel="True")
    return figure
