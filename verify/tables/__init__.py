"""Audit a printed table: which cells are wrong, and under which convention the rest are right."""

from verify.tables.job import check_cases, check_table

__all__ = ["check_cases", "check_table"]
