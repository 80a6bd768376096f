"""Says whether the result of a stencil is right, with no tolerance to guess."""

from plumbline.api import assert_correct, compare, fuzz, run, verify
from plumbline.command import InputError, NoVerdict, Report

__all__ = ["InputError", "NoVerdict", "Report", "assert_correct", "compare", "fuzz", "run", "verify"]
