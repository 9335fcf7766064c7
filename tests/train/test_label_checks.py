"""Labels that would teach a model that nothing happens."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from playstate.core.errors import Refusal
from playstate.core.labelled import LabelledMatch
from playstate.core.match import Match, Period, Player
from playstate.published.lang.training import train_lang
from playstate.published.ochin.training import train_ochin
from playstate.train.actions.training import train_actions
from playstate.train.label_checks import check_labels
from playstate.train.status.training import train_status

TIME = np.arange(0, 2700, 0.2)
PLAYERS = (Player("home", "1"), Player("away", "1"))
HALF = Match("half", ("home", "away"), PLAYERS, (Period(1, TIME, np.zeros((len(TIME), 2, 2))),))
WHOLE = np.arange(30.0, 2700, 60)


def labelled(times):
    table = pl.DataFrame({"period": 1, "time": times, "start": times, "end": times + 0.1})
    return LabelledMatch("saturday", HALF, table, table)


@pytest.mark.parametrize(
    "train",
    [train_status, train_actions, train_ochin, lambda matches: train_lang(matches, "lang-dt")],
)
@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (WHOLE + 3000, "at 3,030 to 5,670 s, and its tracking at 0 to 2,700 s"),
        (WHOLE / 60, "from 0:4[45] to 45:00"),
        (WHOLE[:10], "from 9:30 to 45:00.*checked.csv"),
    ],
    ids=["another clock", "minutes", "partly tagged"],
)
def test_every_method_refuses_them(train, times, cause):
    with pytest.raises(Refusal, match=f"saturday.*{cause}"):
        train([labelled(times)])


@pytest.mark.parametrize("labels", ["stoppages", "actions"])
def test_only_checked_time_needs_labels(labels):
    partly = labelled(WHOLE[:10])
    check_labels(partly.checked_only(1, [(0, 600)]), labels)
    with pytest.raises(Refusal):
        check_labels(partly.checked_only(1, [(0, 2000)]), labels)
    excerpt = Period(1, TIME[500:1000], HALF.periods[0].positions[500:1000])
    check_labels(replace(labelled(WHOLE), match=replace(HALF, periods=(excerpt,))), labels)
