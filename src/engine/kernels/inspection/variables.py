"""Describes a kernel's variables.

No ``__repr__``, ``__len__`` or property of an unknown class is called: it could
raise, hang, or compute a lazy frame.
"""

from __future__ import annotations

import itertools
import re
import types
from collections import deque
from typing import Any

MOST_VARIABLES = 300
VALUE_LENGTH = 80
ITEMS_SHOWN = 6
CONTAINERS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]", dict: "{}"}
PLAIN_VALUE_MODULES = {"datetime", "decimal", "fractions", "pathlib", "re", "uuid"}
ARRAY_LIBRARIES = {"jaxlib", "numpy", "pandas", "polars", "pyarrow", "scipy", "torch", "xarray"}
SECRET_NAME = re.compile(r"passw|pwd$|secret|token$|api_?key|access_?key", re.IGNORECASE)


def library_of(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def derives(value: object, library: str, *names: str) -> bool:
    """Like isinstance, for a library that may not be imported."""
    return any(library_of(k) == library and k.__name__ in names for k in type(value).__mro__)


def clip(text: str, length: int = VALUE_LENGTH) -> str:
    if len(text) <= length:
        return text
    # Half of the server's token would get past the page's masking.
    return re.sub(r"([\w-]{8})[\w-]+$", r"\1", text[:length]) + "..."


def table(rows: list[list[str]]) -> str:
    def cell(text: str) -> str:
        return text.replace("|", "\\|").replace("\n", "\\n")

    return "\n".join("|".join(map(cell, row)).rstrip("|") for row in rows)


def container_of(value: object) -> Any:
    return next((kind for kind in CONTAINERS if issubclass(type(value), kind)), None)


def short(value: Any, depth: int = 0, name: object = "") -> str:
    """A short form of a value, or the name of its type."""
    kind = type(value)
    if kind in (str, bytes, bytearray):
        if type(name) is str and SECRET_NAME.search(name):
            return "[hidden]"
        return clip(repr(value[: VALUE_LENGTH + 1]))
    if kind is int and value.bit_length() > 256:
        return f"<{value.bit_length()} bits>"
    if value is None or kind in (bool, int, float, complex, range):
        return repr(value)
    if library_of(kind) in PLAIN_VALUE_MODULES or derives(value, "numpy", "generic"):
        return clip(str(value))
    if derives(value, "pandas", "Timestamp", "Timedelta") or derives(value, "enum", "Enum"):
        return clip(str(value))
    if depth < 2 and container_of(value):
        return short_container(value, depth + 1)
    if depth < 1 and library_of(kind) == "__main__":
        return short_attributes(value)
    return f"<{kind.__name__}>" if depth else ""


def short_container(value: Any, depth: int) -> str:
    base = container_of(value)
    if base is dict:
        items = (f"{short(k, depth)}: {short(v, depth, k)}" for k, v in base.items(value))
    else:
        items = (short(item, depth) for item in base.__iter__(value))
    shown = list(itertools.islice(items, ITEMS_SHOWN))
    if base.__len__(value) > ITEMS_SHOWN:
        shown.append("...")
    return ", ".join(shown).join(CONTAINERS[base])


def short_attributes(value: object) -> str:
    attributes = object.__getattribute__(value, "__dict__")
    fields = getattr(type(value), "__dataclass_fields__", {})
    shown = (
        f"{name}={short(item, 1, name)}"
        for name, item in attributes.items()
        if not name.startswith("_") and (name not in fields or fields[name].repr)
    )
    return ", ".join(itertools.islice(shown, ITEMS_SHOWN))


def shape_of(value: Any) -> str:
    base = type(value) if type(value) in (str, bytes, bytearray) else container_of(value)
    if base:
        return str(base.__len__(value))
    in_memory = any(library_of(kind) in ARRAY_LIBRARIES for kind in type(value).__mro__)
    if in_memory and hasattr(type(value), "shape"):
        return "x".join(map(str, value.shape))
    return ""


def summary_of(value: Any, name: str) -> str:
    if derives(value, "pandas", "DataFrame") or derives(value, "polars", "DataFrame"):
        return "columns " + ", ".join(map(str, value.columns[:VALUE_LENGTH]))
    if derives(value, "numpy", "ndarray"):
        return f"{value.dtype} {short(value.flat[: ITEMS_SHOWN + 1].tolist())}"
    if derives(value, "pandas", "Series", "Index") or derives(value, "polars", "Series"):
        head = (
            value.head(ITEMS_SHOWN + 1)
            if hasattr(type(value), "head")
            else value[: ITEMS_SHOWN + 1]
        )
        return f"{value.dtype} {short(head.to_list())}"
    if derives(value, "torch", "Tensor"):
        return f"{value.dtype} on {value.device}"
    if type(value) is types.FunctionType:
        code = value.__code__
        return f"({', '.join(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])})"
    return short(value, name=name)


def variable_row(name: str, value: object) -> list[str]:
    kind = type(value)
    library = library_of(kind)
    prefix = "" if library in ("builtins", "__main__") else f"{library}."
    row = [name, prefix + kind.__name__]
    try:
        return [*row, shape_of(value), clip(summary_of(value, name))]
    except Exception:
        return row


def is_imported(value: object) -> bool:
    kind = type(value)
    if issubclass(kind, (type, types.FunctionType, types.BuiltinFunctionType)):
        return getattr(value, "__module__", None) != "__main__"
    return issubclass(kind, types.ModuleType) or library_of(kind) in ("typing", "__future__")


def user_variables(namespace: dict[str, Any], hidden: dict[str, Any]) -> dict[str, Any]:
    """What the user made: no modules, imported functions, or names of IPython's own."""
    return {
        name: value
        for name, value in list(namespace.items())
        if type(name) is str
        and not name.startswith("_")
        and not (name in hidden and hidden[name] is value)
        and not is_imported(value)
    }


def list_variables(variables: dict[str, Any]) -> dict[str, object]:
    newest = list(variables.items())[-MOST_VARIABLES:]
    rows = [["name", "type", "shape", "value"], *(variable_row(*item) for item in newest)]
    result: dict[str, object] = {"count": len(variables), "variables": table(rows)}
    if len(variables) > MOST_VARIABLES:
        result["note"] = (
            f"Only the newest {MOST_VARIABLES} are listed; run_code can print the rest."
        )
    return result
