"""The mistakes of a porter, made in the text of one statement. They know nothing of how `explain` looks for them.

A mistake need not give a program that runs; the caller then tries another.
"""

import ast
import re
import struct
from dataclasses import dataclass, replace
from random import Random

REAL = r"(?<![\w.])(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][-+]?\d+)?"
NAME = r"(?<![\w.%])[A-Za-z_]\w*"
WORDS = {
    "if",
    "elif",
    "else",
    "then",
    "and",
    "or",
    "not",
    "return",
    "while",
    "with",
    "for",
    "in",
    "do",
    "true",
    "false",
}
COMPARISONS = ["<", "<=", ">", ">="]


@dataclass(frozen=True)
class Statement:
    """Of an `if`, a loop or a `with`, only the head."""

    start: int
    end: int
    text: str
    names: tuple  # Those of its function or, in Fortran, of the statements near it.
    language: str
    is_simple: bool
    following: "Statement | None" = None

    def find(self, pattern, start=0):
        blank = re.sub(r"!.*" if self.language == "fortran" else r"#.*", lambda m: " " * len(m[0]), self.text)
        return list(re.compile(pattern, re.IGNORECASE if self.language == "fortran" else 0).finditer(blank, start))

    @property
    def value_start(self):
        assignment = self.find(r"(?<![<>=/!])=(?!=)|^return ") if self.is_simple else []
        return assignment[0].end() if assignment else 0

    def in_value(self, pattern):
        return self.find(pattern, self.value_start)

    def end_of_term(self, at):
        depth = 0
        for found in self.find(r"[][(),<>=:]|(?<![\d.][eE])[-+]|\b(?:if|else|and|or|then)\b|\.(?:and|or)\.", at):
            depth += (found[0] in "([") - (found[0] in ")]")
            if depth < 0 or (depth == 0 and found[0] not in ")]"):
                return found.start()
        return len(self.text)

    def closing(self, at):
        depth = 0
        for found in self.find(r"[()]", at):
            if not (depth := depth + (1 if found[0] == "(" else -1)):
                return found.start()
        return len(self.text)

    def real(self, value):
        return f"{value!r}_8" if self.language == "fortran" else repr(value)


def python_statements(text, entry, language):
    """Those of the function `entry`, and of all in the file that it names."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    functions = {node.name: node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)}
    reached = [entry]
    for name in reached:
        names = tuple(sorted({node.id for node in ast.walk(functions[name]) if isinstance(node, ast.Name)}))
        reached += [each for each in names if each in functions and each not in reached]
        following = None
        nodes = [node for node in ast.walk(functions[name]) if isinstance(node, ast.stmt)]
        for node in sorted(nodes, key=lambda node: -node.lineno):
            head = getattr(node, "test", None) or (node.items[-1].context_expr if isinstance(node, ast.With) else node)
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if is_text or isinstance(node, (ast.FunctionDef, ast.ImportFrom)):
                continue
            start, end = starts[node.lineno - 1] + node.col_offset, starts[head.end_lineno - 1] + head.end_col_offset
            yield (following := Statement(start, end, text[start:end], names, language, head is node, following))


def fortran_statements(text):
    line = r"[^\n!&]*"
    pattern = rf"^ *((?:else ?)?if *\(|do \w+ *=|\w+(?:\({line}?\))? *=)(?:{line}& *(?:!.*)?\n)*{line}"
    found = list(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE))
    following = None
    for n in reversed(range(len(found))):
        own = text[found[n].start(1) : found[n].end()].rstrip()
        names = sorted({name for near in found[max(0, n - 12) : n + 12] for name in re.findall(NAME, near[0])})
        is_simple = not re.match(r"(else ?)?if *\(|do ", own, re.IGNORECASE)
        start = found[n].start(1)
        yield (following := Statement(start, start + len(own), own, tuple(names), "fortran", is_simple, following))


# Each mistake lists its ways to change a statement: where the change starts and ends, and the new text.


def constants_in(statement):
    return [found for found in statement.in_value(REAL) if float(found[0]) != 0]


def other_constant(statement, random):
    factor = random.choice([1 + 1e-7, 1.001, 1.1, 0.5, 10])
    for found in constants_in(statement):
        yield *found.span(), repr(float(f"{float(found[0]) * factor:.9g}"))
    named = (
        r"(?<![\w.%])R[A-Z0-9_]+\b(?! *\()" if statement.language == "fortran" else r"(?<![\w.])[A-Z][A-Z0-9_]{2,}\b"
    )
    for found in statement.in_value(named):
        yield *found.span(), f"({found[0]} * {statement.real(float(factor))})"


def float32_constant(statement, _):
    for found in constants_in(statement):
        narrow = struct.unpack("f", struct.pack("f", min(float(found[0]), 1e38)))[0]
        if narrow != float(found[0]):
            yield *found.span(), repr(narrow)


def float32_statement(statement, _):
    forms = {
        "fortran": " real({}, 4)",
        "gtscript": " float64(float32({}))",
        "next": " astype(astype({}, float32), float64)",
    }
    if statement.is_simple and (start := statement.value_start):
        yield start, len(statement.text), forms[statement.language].format(statement.text[start:].strip())


def off_by_one(statement, random):
    by = random.choice([-1, 1])
    if statement.language == "fortran":
        for found in (
            statement.in_value(r"(?<=[(,])\s*[IJKN]\w*(\s*[-+]\s*1)?(?=\s*[,)])") if statement.is_simple else []
        ):
            yield found.end(), found.end(), f"{by:+}"
    elif not statement.text.startswith("with"):
        for found in statement.in_value(r"(?<=[\[,])\s*-?\d+(?=[-\d, ]*\])|(?<=Dim [-+] )\d+(?=\))|(?<=Dim\()\d+"):
            yield *found.span(), str(int(found[0]) + by)
        for found in statement.in_value(NAME + r"\b(?!\s*[\[(=.])") if random.random() < 0.3 else []:
            yield (
                found.end(),
                found.end(),
                f"[0, 0, {by}]" if statement.language == "gtscript" else f"(dims.KDim + {by})",
            )


def other_bound(statement, random):
    by = random.choice([-1, 1])
    if statement.language == "fortran":
        for found in statement.find(r"(?<=[=,])[^,]+") if statement.text.lower().startswith("do ") else []:
            yield found.end(), found.end(), f"{by:+}"
    elif statement.text.startswith("with"):
        for found in statement.find(r"(?<=interval\()-?\d+|(?<=, )(-?\d+|None)(?=\))|\.\.\."):
            moved = {"None": "-1", "...": "1, None" if by > 0 else "0, -1"}.get(found[0])
            yield *found.span(), moved or str(int(found[0]) + by)
    else:
        for found in statement.find(r"\b(vertical|horizontal)_(start|end)(?=[,)])"):
            yield found.end(), found.end(), f" {by:+}"


def other_comparison(statement, random):
    for found in statement.find(r"(?<![-=])[<>]=?"):
        yield *found.span(), random.choice([each for each in COMPARISONS if each != found[0]])


def other_sign(statement, _):
    for found in statement.in_value(r"(?<![\d.][eE])[-+](?![^\[]*\])"):
        yield *found.span(), "+" if found[0] == "-" else "-"


def other_operator(statement, random):
    for found in statement.in_value(r"(?<!\*)[*/](?![*=])|(?<=[\w)\]] )[-+](?= )"):
        yield *found.span(), random.choice([each for each in "+*/" if each != found[0]])
    for found in statement.in_value(r"\b(min|max)(?=(imum)?\()"):
        yield *found.span(), "max" if found[0].lower() == "min" else "min"


def variables_in(statement):
    return [found for found in statement.in_value(NAME + r"\b(?!\s*=[^=])") if found[0].lower() not in WORDS]


def other_name(statement, random):
    found = variables_in(statement)
    for own in found:
        yield *own.span(), random.choice(statement.names)
    for a, b in zip(found, found[1:]):
        yield a.start(), b.end(), b[0] + statement.text[a.end() : b.start()] + a[0]


def missing_term(statement, _):
    for found in statement.in_value(r"(?<=[\w)\]])\s*(?<![\d.][eE])([-+])(?![^\[]*\])"):
        end = statement.end_of_term(found.end())
        yield found.start(1), end, "\n" * statement.text.count("\n", found.start(1), end)


def missing_statement(statement, _):
    if statement.is_simple and not statement.text.startswith("return"):
        yield 0, len(statement.text), "continue" if statement.language == "fortran" else "pass"


def stale_value(statement, _):
    """It changes places with the next statement, which reads what it writes."""
    after = statement.following
    if statement.is_simple and after and after.is_simple and (target := re.match(NAME, statement.text)):
        if any(found[0] == target[0] for found in variables_in(after)):
            yield 0, after.end - statement.start, after


def other_function(statement, random):
    for found in statement.in_value(r"\b(exp|sqrt|log|abs|sin|cos)(?=\()"):
        yield *found.span(), random.choice(["tanh", "sinh", "atan"])


def extra_term(statement, random):
    if statement.is_simple and statement.value_start and (found := variables_in(statement)):
        own = random.choice(found)
        term = statement.text[own.start() : statement.end_of_term(own.end())].strip()
        yield len(statement.text), len(statement.text), f" + {statement.real(0.01)} * ({term})"


def lost_brackets(statement, _):
    for found in statement.in_value(r"(?<=[*/-])\s*\("):
        end = statement.closing(found.end() - 1)
        yield found.end() - 1, end + 1, statement.text[found.end() : end]


def extra_factor(statement, random):
    for found in statement.in_value(r"(?<!\*)\*(?![*=])"):
        own = random.choice(variables_in(statement) or [found])
        yield found.end(), found.end(), f" {statement.text[own.start() : statement.end_of_term(own.end())].strip()} *"


WITH_HYPOTHESIS = [
    *(other_constant, float32_constant, float32_statement, off_by_one, other_bound, other_comparison, other_sign),
    *(other_operator, other_name, missing_term, missing_statement, stale_value),
]
WITHOUT_HYPOTHESIS = [other_function, extra_term, lost_brackets, extra_factor]


@dataclass(frozen=True)
class Slip:
    kind: str
    start: int
    end: int
    new: str
    statement: Statement
    at: int  # What a report should point to.

    def applied_to(self, text):
        return text[: self.start] + self.new + text[self.end :]


def make_slip(mistake, statements, text, random: Random):
    """None if it has no place."""
    for statement in random.sample(statements, len(statements)):
        if ways := list(mistake(statement, random)):
            start, end, new = random.choice(ways)
            slip = Slip(
                mistake.__name__,
                statement.start + start,
                statement.start + end,
                new,
                statement,
                statement.start + start,
            )
            if not isinstance(new, Statement):
                return slip
            swapped = new.text + text[statement.end : new.start] + statement.text
            return replace(slip, new=swapped, statement=replace(statement, end=new.end), at=new.start)
    return None
