"""The array type that pictures have."""

from typing import Any

from numpy.typing import NDArray

Image = NDArray[Any]  # uint8: rows x columns when grey, rows x columns x 3 when BGR
