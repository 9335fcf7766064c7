import json

import pytest

from playstate.core.errors import Refusal
from playstate.read.labels.footpass import read_footpass


def test_halves_become_periods_of_a_match(tmp_path):
    events = {
        "game_3_H1": [[50, 0, 9, 4, 0.5], [25.0, 1, 10, 1], [30, 1, 10, 2, 1]],
        "game_3_H2": [[75000, 1, 9, 8, 1, 0]],
        "clip": [],
    }
    path = tmp_path / "events.json"
    path.write_text(json.dumps({"events": events}), encoding="utf-8-sig")
    matches = read_footpass(path)
    columns = ("period", "time", "team", "player", "action", "confidence")
    assert matches["game_3"].select(columns).rows() == [
        (1, 2.0, "0", "9", "throw_in", 0.5),
        (1, 1.0, "1", "10", "drive", None),
        (1, 1.2, "1", "10", "pass", 1.0),
        (2, 3000.0, "1", "9", "block", None),
    ]
    assert matches["clip"].is_empty()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"events": {', "not JSON .*line 1"),
        ("[]", 'no "events"'),
        ('{"events": {"a_H1": 3}}', "a_H1 is not a list"),
        ('{"events": {"a_H1": [[1, 0, 9, 2], [1, 0, 9]]}}', "event 2 of a_H1 is not a list of 4"),
        ('{"events": {"a_H1": [[1.5, 0, 9, 2]]}}', "the frame 1.5"),
        ('{"events": {"a_H1": [[-1, 0, 9, 2]]}}', "the frame -1"),
        ('{"events": {"a_H1": [[1, "home", 9, 2]]}}', 'the side "home"'),
        ('{"events": {"a_H1": [[1, 2, 9, 2]]}}', "the side 2"),
        ('{"events": {"a_H1": [[1, 0, 9, 0]]}}', "the class 0"),
        ('{"events": {"a_H1": [[1, 0, 9, 2, NaN]]}}', "the score NaN"),
    ],
)
def test_a_malformed_file_is_refused_with_place_and_cause(tmp_path, text, cause):
    path = tmp_path / "events.json"
    path.write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_footpass(path)
