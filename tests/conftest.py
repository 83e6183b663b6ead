import pandas as pd
import pytest

from support.cli import IRIS


@pytest.fixture
def iris():
    return pd.read_csv(IRIS)
