"""The one reader of users' data: text with any usual separator, Excel, Parquet, `.npy`, data frames and arrays.

Numbers stay exact: decimal text means that decimal, and a binary float means its binary value. Missing cells are
marked and never dropped; the caller chooses between `Data.require_complete` and `Data.complete_rows`.
"""

from verify.datafiles.data import Data, choose_columns
from verify.datafiles.matrices import read_matrix
from verify.datafiles.reading import Progress, read_chunks, read_data
from verify.datafiles.spelling import as_fraction, last_unit

__all__ = [
    "Data",
    "Progress",
    "as_fraction",
    "choose_columns",
    "last_unit",
    "read_chunks",
    "read_data",
    "read_matrix",
]
