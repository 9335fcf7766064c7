from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    data = Path(__file__).parents[2] / "shared" / "data"
    if not data.is_dir():
        pytest.skip("../shared/data is absent")
    return data


@pytest.fixture(scope="module")
def browser():
    import chromium

    with chromium.launched() as browser:
        yield browser
