"""From a table's cells to books.

numbers   numbers with either decimal mark
amounts   prices, copies and weights
codes     SKUs, ISBNs and barcodes
cells     dates, conditions, categories and the like
links     covers' links, and addresses in the old shop
variants  products that span several rows
rows      all of those together
"""
