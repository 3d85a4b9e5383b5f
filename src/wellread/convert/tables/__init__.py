"""CSV files, workbooks and SQLite databases, as typed tables and as searchable text.

`delimited` and `workbook` read a grid of cells, `layout` finds the tables in it, `columns` types
them, and `sheets` writes the document. A database already knows its tables and their types.
"""
