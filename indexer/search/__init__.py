"""Finds the captions that match a query, through an index derived from the archive. The only user of Whoosh.

`document` turns a video into a Whoosh document, `index` keeps the index current, and `view` shows it as arrays.
`searcher` runs a search: `query` parses it, `phrases` finds its words, `matching` finds the captions, `ranking` orders
them and `hits` makes the results.

A caption's *number* is its index in the view's arrays, and a *position* is that of a word among all words. A *card* is
a slide, title, lower third or credits, whose captions are read together.
"""
