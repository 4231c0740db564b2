"""Ghoshal and Dhara, "Text Extraction from Scene Images through Color Image Segmentation and Statistical ..."."""
