import inspect
from dataclasses import replace

import demo_minute
import pytest

import playstate
from playstate.models.file import load_model
from playstate.models.methods import METHODS


@pytest.mark.parametrize("method", METHODS, ids=lambda method: f"{method.task}-{method.name}")
def test_each_row_names_functions_that_take_its_options(method):
    assert callable(method.runner())
    taken = inspect.signature(method.trainer()).parameters
    assert {"seed", "progress", *method.options} <= set(taken)


def test_a_model_of_an_unknown_method_is_refused():
    model = load_model("status")
    later = replace(model, card=replace(model.card, method="lang-svm"))
    with pytest.raises(playstate.Refusal, match=r"no method lang-svm for status.*Upgrade"):
        playstate.analyze(demo_minute.tracking(), model=later)
