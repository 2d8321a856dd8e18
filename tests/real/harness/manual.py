"""Takes the examples out of the manual, so that tests run what readers see."""

import re

from .lab import REPO


def example(page: str, heading: str, language: str = "sh") -> str:
    """The first block of `language` after `heading` in docs/`page`."""
    text = (REPO / "docs" / page).read_text()
    pattern = rf"^#+ {re.escape(heading)}$.*?^```{language}\n(.*?)^```"
    found = re.search(pattern, text, re.MULTILINE | re.DOTALL)
    if not found:
        raise LookupError(f"{page} has no {language} example under {heading}")
    return found[1]
