import polars as pl

from playstate.evaluate.ratios import tally
from playstate.evaluate.tolerance import pair_kicks
from playstate.read import read_match
from playstate.read.labels import read_actions, read_stoppages
from playstate.train.actions.touch_rule import label_actions


def test_the_rule_finds_the_annotated_kicks_to_a_fifth_of_a_second(shared_data):
    folder = shared_data / "bundesliga"
    match = read_match(folder / "tracking.parquet")
    actions = label_actions(match, read_stoppages(folder / "stoppages.csv"))
    inside = actions.filter(pl.col("time").is_between(400, 640))
    score = tally(pair_kicks(read_actions(folder / "excerpt_kicks.csv"), inside, 0.2))
    assert score["true_positives"] >= 50
    assert score["false_positives"] <= 6
