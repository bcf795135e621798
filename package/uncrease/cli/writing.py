"""Write CSV and TSV files whose text a spreadsheet will not run as formulas."""

import csv
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from uncrease._tables.patterns import is_number
from uncrease.cli.data import Columns


def as_text(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky and not is_number(cell) else cell


def write_table(file: BinaryIO, columns: Columns, separator: str) -> None:
    header = [as_text(name) for name, _ in columns]
    arrays = (np.asarray(own) for _, own in columns)
    cells = [own if own.dtype.kind in "biuf" else list(map(as_text, own)) for own in arrays]
    # Python quotes only the line ending that it writes, but readers also split on "\r".
    texts = (own for own in [header, *cells] if isinstance(own, list))
    returns = any("\r" in str(cell) for own in texts for cell in own)
    pd.DataFrame(dict(enumerate(cells))).to_csv(
        file,
        sep=separator,
        header=header,
        index=False,
        lineterminator="\n",
        quoting=csv.QUOTE_NONNUMERIC if returns else csv.QUOTE_MINIMAL,
    )
