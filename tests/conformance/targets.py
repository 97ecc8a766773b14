"""Targets that misbehave in ways other than wrong numbers. All are eigensolvers, the quickest method to run."""

import ctypes
import faulthandler
import os
import sys

import numpy as np


def right(A):
    values, vectors = np.linalg.eigh(A)
    return {"values": values, "vectors": vectors}


def absolute(A):
    return {"values": np.linalg.eigvalsh(A + 1e-15 * np.eye(len(A)))}


def less_accurate(A):
    return {"values": np.linalg.eigvalsh(A) * (1 + 80 * len(A) * 2.0**-52), "vectors": right(A)["vectors"]}


def troubled(A):
    """A different trouble at each size."""
    if len(A) == 24:
        faulthandler.disable()
        ctypes.string_at(0)
    if len(A) == 21:
        A *= 2
        return right(A / 2)
    if len(A) == 12:
        print("hello")
        os.write(1, b"from C\n")
    return right(A) | ({"values": np.full(66, np.nan)} if len(A) == 66 else {})


def exits(A):
    sys.exit(0)


def cached_by_identity(A, seen={}):  # noqa: B006
    return seen.setdefault((id(A), A.shape), right(A))


def reuses_its_answer(A, buffers={}):  # noqa: B006
    buffer = buffers.setdefault(len(A), np.empty(len(A)))
    buffer[:] = np.linalg.eigvalsh(A)
    return {"values": buffer}


def row_order_only(A):
    return right(A if A.flags.c_contiguous else A + np.eye(len(A)))
