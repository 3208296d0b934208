"""One module a kind of value. Each reads a column of text, and sets aside the rows that it cannot read."""
