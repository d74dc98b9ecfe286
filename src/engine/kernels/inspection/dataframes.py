"""Describes a pandas, polars or NumPy value through its own methods.

The libraries' ``describe`` and printing are avoided: they sort every row and
import modules.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # In the kernel, the files of this folder share one namespace.
    from variables import clip, derives, short, table

MOST_COLUMNS = 100
COLUMNS_IN_ROWS = 30
CELL_LENGTH = 40
#: Up to this many values are counted exactly.
MOST_EXACT = 100_000_000
#: This many values, over all columns, are sorted for quartiles and counts.
MOST_SORTED = 500_000


class Column:
    """One column. Its subclasses know each library's words."""

    def __init__(self, name: object, values: Any) -> None:
        self.name = clip(str(name), CELL_LENGTH)
        self.values = values

    def take(self, positions: list[int]) -> Any:
        return self.values.take(positions)

    def present(self, values: Any) -> Any:
        """The values that are not missing."""
        raise NotImplementedError

    def kind(self) -> str:
        """NumPy's letter for the type."""
        return str(getattr(self.values.dtype, "kind", "O"))

    def items(self, values: Any) -> list[Any]:
        return list(values.to_list())

    def deviation(self, values: Any) -> object:
        return values.std(ddof=1)


class PandasColumn(Column):
    def __init__(self, name: object, values: Any) -> None:
        super().__init__(name, values.reset_index(drop=True))

    def present(self, values: Any) -> Any:
        missing = values.isna()
        return values[~missing] if missing.any() else values


class PolarsColumn(Column):
    def take(self, positions: list[int]) -> Any:
        return self.values.gather(positions) if positions else self.values.clear()

    def present(self, values: Any) -> Any:
        values = values.drop_nulls()
        return values.drop_nans() if values.dtype.is_float() else values

    def kind(self) -> str:
        dtype = self.values.dtype
        return "f" if dtype.is_numeric() else "M" if dtype.is_temporal() else "O"


class NumpyColumn(Column):
    def take(self, positions: list[int]) -> Any:
        return self.values.flat[positions]

    def present(self, values: Any) -> Any:
        if derives(values, "numpy", "MaskedArray"):
            values = values.compressed()
        if self.kind() in "fcmM":
            return values[values == values]
        if self.kind() == "O":
            return values[[is_present(item) for item in values.flat]]
        return values.reshape(-1)

    def items(self, values: Any) -> list[Any]:
        return list(values if self.kind() in "mM" else values.tolist())


def is_present(item: object) -> bool:
    return item is not None and not (isinstance(item, float) and math.isnan(item))


def columns_of(value: Any) -> tuple[int, int, list[Column]] | None:
    """The numbers of rows and columns, and the first columns."""
    if derives(value, "pandas", "DataFrame"):
        names = enumerate(value.columns[:MOST_COLUMNS])
        return len(value), value.shape[1], [PandasColumn(n, value.iloc[:, i]) for i, n in names]
    if derives(value, "pandas", "Series"):
        return len(value), 1, [PandasColumn("value" if value.name is None else value.name, value)]
    if derives(value, "polars", "DataFrame"):
        series = value.get_columns()[:MOST_COLUMNS]
        return value.height, value.width, [PolarsColumn(each.name, each) for each in series]
    if derives(value, "polars", "Series"):
        return len(value), 1, [PolarsColumn(value.name or "value", value)]
    if not derives(value, "numpy", "ndarray"):
        return None
    array = value.A if derives(value, "numpy", "matrix") else value
    if array.dtype.names:
        fields = array.dtype.names
        return array.size, len(fields), [NumpyColumn(n, array[n]) for n in fields[:MOST_COLUMNS]]
    if array.ndim == 2:
        count = min(array.shape[1], MOST_COLUMNS)
        return len(array), array.shape[1], [NumpyColumn(i, array[:, i]) for i in range(count)]
    return array.size, 1, [NumpyColumn("value", array.reshape(1) if array.ndim == 0 else array)]


def cell_text(value: Any, digits: int = 10) -> str:
    if derives(value, "numpy", "number"):
        value = value.item()
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"
    if derives(value, "pandas", "NAType", "NaTType", "Period", "Interval"):
        return str(value)
    return clip(value if type(value) is str else short(value, 1), CELL_LENGTH)


def quantile(ordered: list[Any], share: float) -> float:
    position = (len(ordered) - 1) * share
    low, high = (float(ordered[step(position)]) for step in (math.floor, math.ceil))
    return low if low == high else low + (high - low) * (position % 1)


def statistics(column: Column, values: Any, sample: list[Any]) -> dict[str, object]:
    if column.kind() in "iuf":
        ordered = sorted(sample)
        quartiles = {f"{p}%": quantile(ordered, p / 100) for p in (25, 50, 75) if ordered}
        spread = {"mean": values.mean(), "std": column.deviation(values)}
        return {**spread, "min": values.min(), **quartiles, "max": values.max()}
    if column.kind() in "mM":
        return {"min": values.min(), "max": values.max()}
    counts = Counter(sample)
    top, frequency = counts.most_common(1)[0]
    return {"unique": len(counts), "top": top, "freq": frequency}


def describe_column(column: Column, size: int, sampled: list[int], exact: bool) -> dict[str, str]:
    row = {"column": column.name, "dtype": clip(str(column.values.dtype), CELL_LENGTH)}
    try:
        sample = column.present(column.take(sampled))
        values = column.present(column.values) if exact and len(sampled) < size else sample
        row["missing"] = str((size if exact else len(sampled)) - len(values))
        if len(values):
            found = statistics(column, values, column.items(sample))
            for name, value in found.items():
                row[name] = cell_text(value) if name in ("min", "max") else cell_text(value, 6)
    except Exception:
        # Lists in a column cannot be counted, say. Its name and type still help.
        pass
    return row


def first_rows(value: Any, columns: list[Column], count: int) -> str:
    cells = [
        [column.name, *map(cell_text, column.items(column.take(list(range(count)))))]
        for column in columns[:COLUMNS_IN_ROWS]
    ]
    if derives(value, "pandas", "NDFrame"):
        label = ", ".join(str(name) for name in value.index.names if name is not None)
        cells.insert(0, [label, *map(cell_text, value.index[:count])])
    return table([[column[row] for column in cells] for row in range(count + 1)])


def describe_dataframe(value: Any, rows: int) -> dict[str, object] | None:
    found = columns_of(value)
    if found is None:
        return None
    size, width, columns = found
    sample_size = min(size, MOST_SORTED // max(len(columns), 5))
    sampled = sorted(random.Random(0).sample(range(size), sample_size))
    exact = size * len(columns) <= MOST_EXACT
    described = [describe_column(column, size, sampled, exact) for column in columns]
    order = "column dtype missing mean std min 25% 50% 75% max unique top freq"
    header = [name for name in order.split() if any(name in row for row in described)]
    notes = []
    if sample_size < size:
        estimated = "Quartiles, unique, top and freq" if exact else "All counts and statistics"
        notes.append(f"{estimated} are of {sample_size} random rows.")
    if width > COLUMNS_IN_ROWS:
        notes.append(f"columns has the first {len(columns)} and head the first {COLUMNS_IN_ROWS}.")
    result = {
        "shape": [int(length) for length in value.shape],
        "columns": table([header, *([row.get(name, "") for name in header] for row in described)]),
        "head": first_rows(value, columns, min(rows, size)) if rows else "",
        "note": " ".join(notes),
    }
    return {name: field for name, field in result.items() if field != ""}
