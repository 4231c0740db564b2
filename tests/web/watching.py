"""Looks at the player from a test. Frames carry their numbers, which are read back from screenshots."""

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.web.library import frame_number


def wait_until(page, condition):
    """Waits for a condition on the video element, `v`."""
    page.wait_for_function(f"() => {{ const v = document.querySelector('video'); return {condition}; }}", polling=30)


def wait_at(page, seconds):
    wait_until(page, f"v.paused && !v.seeking && v.readyState >= 2 && Math.abs(v.currentTime - {seconds}) < 0.01")


def screenshot(page, selector):
    png = page.screenshot(clip=page.locator(selector).bounding_box())
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)


def expect_frame(page, number):
    for _ in range(20):  # a frame is painted a little after it is ready
        if (shown := frame_number(screenshot(page, "#picture"))) == number:
            break
    assert shown == number


def expect_outline_on_the_text(page):
    expect(page.locator(".outline")).to_have_count(1)
    assert screenshot(page, ".outline")[8:-8, 8:-8].min() > 200
