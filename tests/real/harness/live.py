"""Programs that go on running while a test watches: daemons, and Claude Code in a terminal."""

import contextlib
import os
import pty
import select
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from .claude import Claude
from .lab import Lab
from .model import MockModel, Turn

T = TypeVar("T")


def wait_for(condition: Callable[[], T]) -> T:
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def running(lab: Lab, *command: str | Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Run a program in the project for the length of a `with` block."""
    options.setdefault("stdout", subprocess.PIPE)
    with subprocess.Popen(command, env=lab.env, cwd=lab.project, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def interactive(claude: Claude, *turns: Turn) -> Iterator[tuple[Callable[[], str], MockModel]]:
    """Yield a function that gives all that the host has written to its terminal, and the model.

    Keep calling the function: the host stalls when nobody reads its terminal.
    """
    lab = claude.lab
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [lab.env["ANTHROPIC_API_KEY"][-20:]]},
        "projects": {str(lab.project): {"hasTrustDialogAccepted": True}},
    }
    lab.write(lab.home / ".claude.json", state)
    ours, theirs = pty.openpty()
    written = bytearray()

    def screen() -> str:
        while select.select([ours], [], [], 0)[0]:
            written.extend(os.read(ours, 65536))
        return written.decode(errors="replace")

    model = MockModel(turns)
    command = ["claude", "--permission-mode", "default", "go"]
    with (
        claude.answering(model),
        running(lab, *command, stdin=theirs, stdout=theirs, stderr=theirs),
    ):
        yield screen, model
    os.close(ours)
    os.close(theirs)
