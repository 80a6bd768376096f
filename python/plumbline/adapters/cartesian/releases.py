"""What the installed GT4Py lacks, because it says so or because it is older than the feature."""

import ast
import inspect

import gt4py
from gt4py.cartesian import gtscript
from packaging.version import Version

from plumbline.adapters.job import unsupported

RELEASE = Version(gt4py.__version__).release
HAS_LITERAL_PRECISION = "literal_int_precision" in inspect.signature(gtscript.stencil).parameters

FIRST_RELEASES = {"k-write": (1, 0, 5), "absolute-k": (1, 0, 10), "level": (1, 0, 10), "flat-temporary": (1, 1, 0)}
FIRST_WITH_ANNOTATIONS, FIRST_WITH_NUMPY_ANNOTATIONS = (1, 0, 7), (1, 1, 0)
NEWER_FUNCTIONS = {
    "erf",
    "erfc",
    "round",
    "round_away_from_zero",
    "int32",
    "int64",
    "float32",
    "float64",
    "int",
    "float",
}

# A statement for each feature that only some backends implement.
EXPERIMENTS = {
    "absolute-k": "b = a.at(K=0)",
    "level": "b = a + K",
    "flat-temporary": "t: Field[IJ, np.float64] = a\n        b = t",
}


def newer_features() -> list[str]:
    present = {
        "literal32": HAS_LITERAL_PRECISION,
        "cast": "float32" in gtscript.builtins,
        "table": hasattr(gtscript, "GlobalTable"),
        **{feature: RELEASE >= first for feature, first in FIRST_RELEASES.items()},
    }
    return [feature for feature, is_there in present.items() if not is_there]


def holds_statements(block: ast.With | ast.FunctionDef) -> bool:
    """A stencil's own body holds declarations of fields instead, which all releases know."""
    return isinstance(block, ast.With) or any(ast.unparse(each).endswith("function") for each in block.decorator_list)


def require_known_words(text: str) -> None:
    """For what is newer than this release, but is no feature of the generator's."""
    for block in (node for node in ast.walk(ast.parse(text)) if isinstance(node, (ast.With, ast.FunctionDef))):
        for node in (inner for statement in block.body for inner in ast.walk(statement)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in NEWER_FUNCTIONS - set(gtscript.builtins):
                raise unsupported(f"`{ast.unparse(node.func)}` is newer than GT4Py {gt4py.__version__}")
            if isinstance(node, ast.AnnAssign) and holds_statements(block):
                is_plain = isinstance(node.annotation, ast.Name)
                if RELEASE < (FIRST_WITH_ANNOTATIONS if is_plain else FIRST_WITH_NUMPY_ANNOTATIONS):
                    raise unsupported(f"a temporary's declared type is newer than GT4Py {gt4py.__version__}")
