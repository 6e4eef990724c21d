"""What a launch gives."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


class Finding(dict[str, Any]):
    """Code that gave a result here, but could give another on hardware.

    It has the keys of a finding in the JSON of `rewave run`, and prints as that command's warning.
    """

    def __init__(self, fields: dict[str, Any], text: str) -> None:
        super().__init__(fields)
        self._text = text

    @property
    def kind(self) -> str:
        """`wait`, `hazard`, `erratum`, `race`, `uninitialised` or `barrier`."""
        return str(self["kind"])

    @property
    def message(self) -> str:
        """What is wrong, without the place."""
        return str(self["message"])

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Finding {self._text}>"


@dataclass(frozen=True)
class Result:
    """A launch that has run to its end."""

    kernel: str
    findings: list[Finding]
    #: `instructions`, `estimated_cycles` and `estimated_issue_cycles`.
    stats: dict[str, int]
    #: What the kernel printed.
    output: str


def parse(kernel: str, text: str) -> Result:
    outcome = json.loads(text)
    findings = [Finding(fields, words) for fields, words in outcome["findings"]]
    return Result(kernel, findings, outcome["stats"], outcome["output"])


#: Each is told of every launch in the process.
observers: list[Callable[[Result], None]] = []
