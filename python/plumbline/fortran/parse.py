"""Runs fparser on the lines of one file."""

import logging
import re
from typing import Any

from fparser.common.readfortran import FortranStringReader
from fparser.common.sourceinfo import FortranFormat
from fparser.two.parser import ParserFactory
from fparser.two.symbol_table import SYMBOL_TABLES
from fparser.two.utils import FparserException

from plumbline.fortran.lines import Line
from plumbline.fortran.statements import units_of
from plumbline.fortran.tree import Node, Refusal

MOST_BRACKETS_DEEP, MOST_STATEMENT_BYTES = 100, 100_000
TEXT = re.compile(r"'[^']*'|\"[^\"]*\"")

logging.disable(logging.CRITICAL)
PARSER = ParserFactory().create(std="f2008")


class Reader(FortranStringReader):  # type: ignore[misc]
    """fparser goes back when it fails, so the statement that it failed on is the furthest that it has taken."""

    def __init__(self, lines: list[Line], fixed: bool) -> None:
        super().__init__("\n".join(line.text for line in lines) + "\n", ignore_comments=True)
        self.set_format(FortranFormat(not fixed, False))
        self.exit_on_error, self.furthest = False, 1

    def get_item(self, ignore_comments: bool | None = None) -> Any:
        item = super().get_item(ignore_comments)
        self.furthest = max(self.furthest, item.span[0] if item else 1)
        return item


def check_limits(lines: list[Line], fixed: bool) -> None:
    for statement in Reader(lines, fixed):
        depth = deepest = 0
        for bracket in re.findall(r"[][()]", TEXT.sub("", statement.line)):
            depth += 1 if bracket in "([" else -1
            deepest = max(deepest, depth)
        if deepest > MOST_BRACKETS_DEEP or len(statement.line) > MOST_STATEMENT_BYTES:
            at = lines[statement.span[0] - 1]
            message = f"this is past the limit of {MOST_BRACKETS_DEEP} nested brackets or {MOST_STATEMENT_BYTES} bytes"
            raise Refusal("limit", message, "split it", at.file, at.number)


def parse(lines: list[Line], fixed: bool) -> list[Node]:
    check_limits(lines, fixed)
    reader = Reader(lines, fixed)
    SYMBOL_TABLES.clear()
    try:
        return units_of(PARSER(reader), lines)
    except RecursionError:
        rule, message, advice = "limit", "this is nested too deeply to be read", "split it"
    except (FparserException, SystemExit):
        rule, message = "syntax", "this is not Fortran 2008, or a construct before it is not closed"
        advice = "give the build's macros with `-D`" + ("; in fixed form, a line ends at column 72" if fixed else "")
    at = lines[reader.furthest - 1]
    raise Refusal(rule, message, advice, at.file, at.number)
