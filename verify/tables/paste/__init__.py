"""Read pasted text into labelled blocks of cells, keeping every printed digit. No statistics happen here."""

from verify.tables.paste.blocks import Block, Paste, read_paste
from verify.tables.paste.cells import Cell
from verify.tables.paste.lines import MAX_CHARACTERS, Line, read_lines

__all__ = ["MAX_CHARACTERS", "Block", "Cell", "Line", "Paste", "read_lines", "read_paste"]
