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


def reader_of(lines: list[Line], fixed: bool) -> Any:
    reader = FortranStringReader("\n".join(line.text for line in lines) + "\n", ignore_comments=True)
    reader.set_format(FortranFormat(not fixed, False))
    reader.exit_on_error = False
    return reader


def check_limits(lines: list[Line], fixed: bool) -> None:
    for statement in reader_of(lines, fixed):
        depth = deepest = 0
        for bracket in re.findall(r"[][()]", TEXT.sub("", statement.line)):
            depth += 1 if bracket in "([" else -1
            deepest = max(deepest, depth)
        if deepest > MOST_BRACKETS_DEEP or len(statement.line) > MOST_STATEMENT_BYTES:
            at = lines[statement.span[0] - 1]
            message = f"this statement is past the limit of {MOST_BRACKETS_DEEP} nested brackets or {MOST_STATEMENT_BYTES} bytes"
            raise Refusal("limit", message, "split it", at.file, at.number)


def parse(lines: list[Line], fixed: bool) -> list[Node]:
    check_limits(lines, fixed)
    reader = reader_of(lines, fixed)
    SYMBOL_TABLES.clear()
    try:
        return units_of(PARSER(reader), lines)
    except RecursionError:
        rule, message, advice = "limit", "this is nested too deeply to be read", "split it"
    except (FparserException, SystemExit):
        rule, message = "syntax", "this is not Fortran 2008, or a construct before it is not closed"
        advice = (
            "in fixed form, a line ends at column 72" if fixed else "see what `gfortran -std=f2008 -fsyntax-only` says"
        )
    at = lines[min(max(reader.linecount, 1), len(lines)) - 1]
    raise Refusal(rule, message, advice, at.file, at.number)
