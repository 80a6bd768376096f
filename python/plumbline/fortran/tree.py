"""The nodes that the reader is given, and the way in which a file is refused."""

from dataclasses import dataclass, field
from typing import Any

# A file, a line, a column and a length. Lines and columns count from 1, columns and lengths in bytes.
Position = tuple[str, int, int, int]


@dataclass
class Node:
    kind: str
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    pos: Position | None = None
    name: str = ""  # Of a construct.
    code: str = ""  # In free form, with all that is nested in it but for the members of a scope.

    def as_json(self, files: dict[str, int]) -> list[Any]:
        pos = self.pos and [files.setdefault(self.pos[0], len(files)), *self.pos[1:]]
        return [self.kind, self.text, [child.as_json(files) for child in self.children], pos, self.name, self.code]


def none() -> Node:
    return Node("none")


def listed(nodes: list[Node]) -> Node:
    return Node("list", children=nodes)


class Refusal(Exception):
    def __init__(self, rule: str, message: str, advice: str, file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.reply = {"rule": rule, "message": message, "help": advice, "file": file, "line": line}
