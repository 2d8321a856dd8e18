"""Fixtures for every real-component test, and the check that no network is in reach."""

import socket
from pathlib import Path

import pytest

from harness import Claude, Lab


def pytest_configure() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise pytest.UsageError("these tests need a loopback-only network: use tests/real/run")


@pytest.fixture
def lab(tmp_path: Path) -> Lab:
    """A scratch home and git project, with hookkit's binaries on PATH."""
    return Lab(tmp_path)


@pytest.fixture
def claude(lab: Lab) -> Claude:
    """The real Claude Code, working in `lab`."""
    return Claude(lab)
