"""Loading a catalogue from a spreadsheet.

tables    bytes -> rows of cells
columns   which column holds what
numbers   prices and counts, with either decimal mark
rows      cells -> one book's values, or the reason why not
staging   compares those with the catalogue and reports; writes nothing
merging   applies what was staged, in one transaction
jobs      the same for an uploaded file, in a worker
"""
