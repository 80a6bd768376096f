"""The text of the adapters' own modules, for scripts that must run without Plumbline."""

import re
from pathlib import Path


def text_of(*modules: str) -> str:
    """Without their docstrings, or their imports of each other."""
    texts = [(Path(__file__).parent / f"{module}.py").read_text("utf-8").split('"""\n', 1)[1] for module in modules]
    return "\n\n".join(re.sub(r"\n(from plumbline\..*\n)+", "", text).strip() + "\n" for text in texts)


def quoted(text: str) -> str:
    """A Python literal that keeps the lines of any text readable."""
    escaped = text.removesuffix("\n").replace("\\", "\\\\").replace('"""', '\\"\\"\\"').replace("\0", "\\x00")
    return f'"""\\\n{escaped}\n"""'
