"""Answers one inspection request in an IPython kernel, and leaves no trace there."""

from __future__ import annotations

import json
import sys
import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # In the kernel, the files of this folder share one namespace.
    from dataframes import columns_of, describe_dataframe
    from variables import clip, derives, library_of, list_variables, user_variables


def answer(request: str, mark: str) -> None:
    if "IPython" not in sys.modules:
        return
    shell = sys.modules["IPython"].get_ipython()
    forget_request(shell, mark)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            reply = reply_to(json.loads(request), shell.user_ns, shell.user_ns_hidden)
    except Exception as error:
        message = f"Inspection failed with {type(error).__name__}: {error}. Use run_code."
        reply = {"code": "EXECUTION_ERROR", "message": message}
    shell.payload_manager.write_payload({"source": mark, "json": json.dumps(reply)})


def reply_to(
    request: dict[str, Any], namespace: dict[str, Any], hidden: dict[str, Any]
) -> dict[str, object]:
    if request["kind"] == "variables":
        return {"result": list_variables(user_variables(namespace, hidden))}
    name = request["name"]
    if name not in namespace:
        variables = user_variables(namespace, hidden).items()
        frames = clip(", ".join(key for key, value in variables if columns_of(value)), 300)
        advice = f"These can be described: {frames}." if frames else "It holds no dataframe."
        if not name.isidentifier():
            advice += " For an expression, assign it to a name with run_code."
        return {"code": "NOT_FOUND", "message": f"The kernel has no such variable. {advice}"}
    value = namespace[name]
    kind = f"{library_of(type(value))}.{type(value).__name__}".replace("builtins.", "")
    result = describe_dataframe(value, request["rows"])
    if result is not None:
        return {"result": {"type": kind, **result}}
    cause = (
        "is lazy, and describing it would compute it. Collect it with run_code first"
        if derives(value, "polars", "LazyFrame")
        else "is no pandas, polars or NumPy frame, series or array. Use run_code"
    )
    return {"code": "INVALID_ARGUMENT", "message": f"That variable, of type {kind}, {cause}."}


def forget_request(shell: Any, mark: str) -> None:
    """Pyodide's kernel records even a silent request, so take it out once it has ended."""
    history = shell.history_manager
    if (
        not history.input_hist_raw[-1].startswith("__import__")
        or mark not in history.input_hist_raw[-1]
    ):
        return

    def forget(result: Any) -> None:
        shell.events.unregister("post_run_cell", forget)
        shell.execution_count = result.execution_count
        history.input_hist_raw.pop()
        history.input_hist_parsed.pop()
        for names in (shell.user_ns, shell.user_ns_hidden):
            names.pop(f"_i{result.execution_count}", None)
        recent = ["", "", "", *history.input_hist_raw[-4:]]
        history._iii, history._ii, history._i, history._i00 = recent[-4:]
        shell.push({name: getattr(history, name) for name in ("_i", "_ii", "_iii")}, False)

    shell.events.register("post_run_cell", forget)
