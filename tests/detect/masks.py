import numpy as np


def mask(*rows):
    """Ones where the rows have "#"."""
    return np.array([[mark == "#" for mark in row] for row in rows], np.uint8)
