"""A file as named columns. What a column means is for the schema to say."""

from uncrease._tables.read.file import File, ReadOptions
from uncrease._tables.read.formats import read_file

__all__ = ["File", "ReadOptions", "read_file"]
