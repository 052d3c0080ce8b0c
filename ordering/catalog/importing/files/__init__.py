"""CSV files and workbooks, as tables."""
