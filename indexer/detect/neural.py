"""PP-OCRv6's detector, which marks the core of each line of text (Liao et al., differentiable binarisation)."""

import cv2
import numpy as np

from indexer.model import Box
from indexer.networks.loading import load_network
from indexer.pictures.pixels import Image

STRIDE = 32  # the network takes sizes that are multiples of this
_MEANS, _SPREAD = (123.7, 116.3, 103.5), 57.6  # ImageNet's, in grey levels
_CORE_PROBABILITY = 0.3
_MIN_SCORE = 0.5  # mean probability over a core
_UNSHRINK = 1.1  # a core grows by this times its area over its perimeter, which undoes the shrinking of training


class NeuralDetector:
    enlargement = 1.0

    def __init__(self) -> None:
        self._network = load_network("det")

    def detect(self, picture: Image) -> list[Box]:
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        blob = cv2.dnn.blobFromImage(padded, 1 / _SPREAD, mean=_MEANS)
        probability = self._network.run(None, {"x": blob})[0][0, 0, :height, :width]
        cores = (probability > _CORE_PROBABILITY).view(np.uint8)
        boxes = []
        for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, w, h = cv2.boundingRect(outline)
            core = Box(x, y, x + w, y + h)
            if min(w, h) >= 2 and cv2.mean(probability[core.slices], cores[core.slices])[0] >= _MIN_SCORE:
                along, across = (side + 1 for side in cv2.minAreaRect(outline)[1])
                margin = _UNSHRINK * along * across / (2 * (along + across))
                boxes.append(core.grown(margin, margin).intersection(Box(0, 0, width, height)))
        return sorted(boxes, key=lambda box: (box.top, box.left))
