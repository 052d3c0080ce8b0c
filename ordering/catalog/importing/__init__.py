"""Loading a catalogue from a file.

files      bytes -> a table of cells
onix       a publisher's XML -> the same
opening    which of those a file is
names      what booksellers and other programs call their columns
columns    which column holds what
reading    a row of cells -> one book's values, or the reason why not
matching   which book of the catalogue a row is about
counts     whether a row's number of copies is news
comparing  what each row would change
staging    all of those for one file, with a report; changes nothing
merging    applies what was staged, in one transaction
jobs       the same for an uploaded file, in a worker
"""
