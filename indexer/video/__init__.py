"""Media files. This package is the only user of PyAV.

`probe` says what a file holds, as the records in `info`. `demux` gets its packets, and `decoding` turns those into a
`Frame` each. `convert` and `drawing` write video; indexing needs neither.
"""
