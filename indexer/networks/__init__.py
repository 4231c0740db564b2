"""Neural networks in ONNX Runtime, for the detector and the reader."""
