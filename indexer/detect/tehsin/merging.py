"""Section 3.1.2: Mamdani fuzzy inference on whether two components belong to one piece of text."""

import numpy as np

from indexer.detect.boxes import Array, connect, heights, misalignment, side_by_side

Ramp = tuple[float, float]  # a difference is wholly "small" up to the first number and wholly "large" from the second

_PROBABILITY = np.linspace(0, 1, 21)
_NEVER = np.clip(1 - 2 * _PROBABILITY, 0, 1)
_UNLIKELY = np.clip(1 - np.abs(4 * _PROBABILITY - 1), 0, 1)
_LIKELY = np.clip(2 * _PROBABILITY - 1, 0, 1)


def cie94(first: Array, second: Array) -> Array:
    """The CIE94 difference of L*a*b* colours, made symmetric by the geometric mean of their chromas."""
    chroma, other_chroma = np.hypot(first[:, 1], first[:, 2]), np.hypot(second[:, 1], second[:, 2])
    squares = np.square(first - second)
    chroma_step = np.square(chroma - other_chroma)
    hue_step = np.maximum(squares[:, 1] + squares[:, 2] - chroma_step, 0)
    mean = np.sqrt(chroma * other_chroma)
    return np.sqrt(squares[:, 0] + chroma_step / (1 + 0.045 * mean) ** 2 + hue_step / (1 + 0.015 * mean) ** 2)


def smallness(difference: Array, ramp: Ramp) -> Array:
    return np.clip((ramp[1] - difference) / (ramp[1] - ramp[0]), 0, 1)


def merge_probability(small: Array) -> Array:
    """The centroid of three rules' conclusions, from a row of four memberships of "small" for each pair.

    All small: likely. One large: unlikely. Two or more large: never. With min for "and" and max for "or", the
    two least memberships decide every rule.
    """
    least, second = np.sort(small, axis=1).T[:2, :, None]
    conclusion = np.maximum.reduce(
        [
            np.minimum(least, _LIKELY),
            np.minimum(np.minimum(1 - least, second), _UNLIKELY),
            np.minimum(1 - second, _NEVER),
        ]
    )
    return conclusion @ _PROBABILITY / conclusion.sum(axis=1)


def merge(boxes: Array, colours: Array, layer: Array | int, ramps: tuple[Ramp, Ramp, Ramp, Ramp]) -> Array:
    """Each component's group. `ramps` are for colour, height, vertical offset and gap; layers never mix."""
    tallest_partner = heights(boxes) / max(1 - sum(ramps[1]) / 2, 0.25)
    one, other = side_by_side(boxes, tallest_partner * sum(ramps[3]) / 2, layer)
    shape = np.column_stack(list(map(smallness, misalignment(boxes[one], boxes[other]), ramps[1:])))
    possible = shape.min(axis=1, initial=1) > 0
    one, other = one[possible], other[possible]
    small = np.column_stack([smallness(cie94(colours[one], colours[other]), ramps[0]), shape[possible]])
    joined = small.min(axis=1) == 1
    doubtful = ~joined & (small[:, 0] > 0)
    joined[doubtful] = merge_probability(small[doubtful]) > 0.5
    return connect(len(boxes), one[joined], other[joined])
