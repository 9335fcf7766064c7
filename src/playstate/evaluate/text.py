"""The figures as plain tables for a terminal."""

from collections.abc import Sequence

from playstate.evaluate import tubes
from playstate.evaluate.ratios import Figures
from playstate.evaluate.tolerance import TOLERANCE_S

_NOTHING = "-"
_TALLY = ("Right", "False", "Missed", "Precision", "Recall", "F1")
_INTERVALS = "Brackets hold 95% intervals, from resampling minutes of play or whole matches."


def status_text(figures: Figures) -> str:
    pooled = figures["pooled"]
    sections = [
        _frames(pooled["frames"]),
        _stoppages(pooled["stoppages"]),
        _offsets(pooled["offsets"]),
        _restarts(pooled["restarts"]),
        _distance(pooled["distance"]),
    ]
    header = ("Match", "Accuracy", "Gain", "Unknown s", "Stoppage F1", "Starts", "Ends", "Distance")
    matches = [
        (
            name,
            percent(match["frames"]["accuracy"]),
            percent(match["frames"]["knowledge_gain"]),
            f"{match['frames']['unknown_s']:.0f}",
            percent(match["stoppages"]["f1"]),
            percent(match["offsets"]["start"]["within_2s"]),
            percent(match["offsets"]["end"]["within_2s"]),
            percent(match["distance"] and match["distance"]["model"]["mean_absolute"]),
        )
        for name, match in figures["matches"].items()
    ]
    return _page(figures, sections, header, matches)


def actions_text(figures: Figures) -> str:
    pooled = figures["pooled"]
    tolerance, point = pooled["tolerance"], pooled["working_point"]
    within = f"Within {figures.get('tolerance_s', TOLERANCE_S):g} s"
    at_point = f"Score {tubes.WORKING_SCORE}, IoU {tubes.WORKING_OVERLAP}"
    sections = [
        _classes(within, tolerance, {"Kicks pooled": tolerance["kicks"]}),
        _suggestions(pooled["suggestions"]),
        _classes("FOOTPASS rule", pooled["footpass"]),
        _average_precision(pooled["average_precision"]),
        _classes(at_point, point),
        _table(
            ("True, found as", *point["confusion"]),
            [(name, *map(str, row.values())) for name, row in point["confusion"].items()],
        ),
    ]
    header = ("Match", "F1", "Kick F1", "FOOTPASS F1", *(f"mAP at {x}" for x in tubes.OVERLAPS))
    matches = [
        (
            name,
            percent(match["tolerance"]["micro"]["f1"]),
            percent(match["tolerance"]["kicks"]["f1"]),
            percent(match["footpass"]["micro"]["f1"]),
            *(percent(each["map"]) for each in match["average_precision"].values()),
        )
        for name, match in figures["matches"].items()
    ]
    return _page(figures, sections, header, matches)


def percent(value: float | None) -> str:
    return _NOTHING if value is None else f"{round(value, 3) + 0:.1%}"


def with_interval(figures: Figures, name: str) -> str:
    interval = figures.get("intervals", {}).get(name)
    brackets = f" [{100 * interval[0]:.1f}, {100 * interval[1]:.1f}]" if interval else ""
    return percent(figures[name]) + brackets


def _page(
    figures: Figures, sections: list[str], header: Sequence[str], matches: Sequence[Sequence[str]]
) -> str:
    per_match = _table(header, matches) if len(matches) > 1 else ""
    has_intervals = any("% [" in section for section in sections)
    notes = "\n".join([_INTERVALS] * has_intervals + figures.get("notes", []))
    return "\n\n".join(filter(None, [*sections, per_match, notes]))


def _frames(frames: Figures) -> str:
    kinds = {"As found": frames, "Probability over 0.5": frames["unfiltered"]}
    rows = [
        (name, *(with_interval(each, key) for key in ("accuracy", "f1", "knowledge_gain")))
        for name, each in kinds.items()
        if each
    ]
    size = f"{frames['seconds']:,.0f} s scored, {percent(frames['in_play_share'])} of it in play."
    if frames["unknown_s"]:
        size += (
            f" {frames['unknown_s']:,.1f} s are unknown and count as wrong;"
            f" accuracy in the rest is {percent(frames['accuracy_where_known'])}."
        )
    return _table(("Frames", "Accuracy", "F1", "Knowledge gain"), rows) + "\n" + size


def _stoppages(stoppages: Figures) -> str:
    groups = {"All": stoppages, **stoppages["by_length"]}
    if set(stoppages["by_restart"]) != {"unknown"}:
        groups |= stoppages["by_restart"]
    return _table(("Stoppages over 2 s", *_TALLY), _tallies(groups))


def _offsets(offsets: Figures) -> str:
    keys = ("mean_s", "median_s", "deviation_s", "mean_absolute_s")
    rows = [
        (edge.title(), *(_number(each[key]) for key in keys), with_interval(each, "within_2s"))
        for edge, each in offsets.items()
    ]
    return _table(("Late by, s", "Mean", "Median", "SD", "Absolute", "Within 2 s"), rows)


def _restarts(restarts: Figures) -> str:
    rows = [
        (name.title(), str(each["labelled"]), with_interval(each, "accuracy"))
        for name, each in restarts.items()
        if each["labelled"]
    ]
    return _table(("Restart", "Labelled", "Right"), rows) if rows else ""


def _distance(distance: Figures | None) -> str:
    if distance is None:
        return "No distances: they need tracking, with outfield players who are there throughout."
    names = {"model": "As found", "naive": f"Total × {percent(distance['naive_share'])}"}
    rows = [
        (
            name,
            *(_number(distance[kind][key]) for key in ("bias_m", "deviation_m", "mean_absolute_m")),
            *(with_interval(distance[kind], key) for key in ("bias", "mean_absolute")),
        )
        for kind, name in names.items()
    ]
    title = f"Distance in play, {len(distance['players'])} players"
    return _table((title, "Bias m", "SD m", "Absolute m", "Bias", "Absolute"), rows)


def _classes(title: str, figures: Figures, more: Figures | None = None) -> str:
    classes = {name: each for name, each in figures["classes"].items() if each["f1"] is not None}
    rows = _tallies(classes | {"All (micro)": figures["micro"]} | (more or {}))
    if "macro_f1" in figures:
        rows.append(("Mean (macro)", *[""] * (len(_TALLY) - 1), percent(figures["macro_f1"])))
    return _table((title, *_TALLY), rows)


def _suggestions(suggestions: Figures | None) -> str:
    rows = [
        (
            kind.replace("_", " ").capitalize(),
            with_interval(each, "recall"),
            _number(each["per_true_action"]),
        )
        for kind, each in (suggestions or {}).items()
    ]
    return (
        _table(("With candidates", "Recall", "Suggestions per true action"), rows) if rows else ""
    )


def _average_precision(by_overlap: Figures) -> str:
    columns = [each["ap"] | {"Mean (mAP)": each["map"]} for each in by_overlap.values()]
    rows = [
        (name, *(percent(column[name]) for column in columns))
        for name, value in columns[0].items()
        if value is not None
    ]
    return _table(("Average precision", *(f"IoU {least}" for least in by_overlap)), rows)


def _tallies(groups: Figures) -> list[tuple[str, ...]]:
    return [
        (
            name,
            *(str(each[key]) for key in ("true_positives", "false_positives", "missed")),
            percent(each["precision"]),
            percent(each["recall"]),
            with_interval(each, "f1"),
        )
        for name, each in groups.items()
    ]


def _number(value: float | None) -> str:
    return _NOTHING if value is None else f"{value:.2f}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in (header, rule, *rows)
    )
