from playstate.cli.terminal import TimeLeft


def test_the_time_left_follows_the_pace_and_not_what_was_resumed():
    left = TimeLeft()
    assert left(0.0, "Tracking", 0, 1000) == ""
    assert left(0.5, "Tracking", 400, 1000) == ""
    assert left(2.5, "Tracking", 404, 1000) == ""
    assert left(10.5, "Tracking", 420, 1000) == "5 min left"
    assert left(280.5, "Tracking", 960, 1000) == "20 s left"
    assert left(300.0, "Drawing", 1, 1000) == ""
