"""Finds files, hands their segments to workers, and stores the results.

`run` is the whole: `discover` lists the files, `survey` compares them with the archive, and `schedule` gives each
file's `job` to the `pool` of workers. Only the parent process writes, through its `ledger`.
"""
