"""ONIX for Books, 2.1 and 3, as a table with a row for each product.

records   XML -> one element at a time, under the reference names of `tags`
products  a product's title, people, description and the like
supply    whether it can be had in the shop's country, from when, and at what price
subjects  its categories
table     all of those for one file

A "list" in a comment is one of EDItEUR's ONIX code lists.
"""
