"""Marks for parametrized tests."""

from collections.abc import Iterable

import pytest


def extra(values: Iterable[object]) -> list[object]:
    """Parameters whose hosts or tools only .ci/extras installs."""
    return [pytest.param(value, marks=pytest.mark.extra) for value in values]
