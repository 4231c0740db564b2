"""The captions that were read with the least confidence. The index's columns find them ten times faster than SQL."""

from collections.abc import Collection

import numpy as np

from indexer.model import Kind
from indexer.search.view import View
from indexer.store.review import Place


def least_sure_ids(
    view: View, video_ids: Collection[int] | None, kinds: Collection[Kind], after: Place, limit: int
) -> tuple[list[int], int]:
    """The ids of the first captions with a confidence under 1 after a place, and how many there are on all pages."""
    confidences, ids = view["confidence"], view["id"]
    listed = view.live & (confidences < 1) & np.array([kind in kinds for kind in Kind])[view["kind"]]
    if video_ids is not None:
        listed &= view.for_captions(np.isin(view.holdings.ids, list(video_ids))[view.places])
    later = np.flatnonzero(listed & ((confidences > after[0]) | ((confidences == after[0]) & (ids > after[1]))))
    if len(later) > limit:  # sort only those that can be on the page
        later = later[confidences[later] <= np.partition(confidences[later], limit - 1)[limit - 1]]
    return ids[later[np.lexsort((ids[later], confidences[later]))[:limit]]].tolist(), int(np.count_nonzero(listed))
