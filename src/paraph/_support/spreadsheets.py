"""Keeps text in a CSV cell from running as a formula."""

import re


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, also after splitting at `;`."""
    return re.sub(r"(^|;)(?=\s*[-=+@'])", r"\1'", text)


def from_cell(text: str) -> str:
    return re.sub(r"(^|;)'", r"\1", text)
