"""Scores of found stoppages and actions against labels.

`compare_status` and `compare_actions` set one match's results beside its truth. `score_status`
and `score_actions` turn any number of comparisons into figures, per match and pooled.
"""
