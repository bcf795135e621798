"""What the tests of both pages share."""

import base64
import json
import re
import zlib

import numpy as np

MARKUP = ["<img src=x onerror=alert(1)>", "</script><b>x", "$$x^2$$ {{ 7 }} @x", "<!-- ü"]


def unpacked(part):
    if "packed" not in part:
        return part
    content = zlib.decompress(base64.b64decode(part["bytes"]))
    if part["packed"] == "JSON":
        return json.loads(content)
    kind = np.dtype(part["packed"].lower())
    return np.frombuffer(content, np.uint8).reshape(kind.itemsize, -1).T.copy().view(kind).ravel()


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page.html)[1], object_hook=unpacked)


def saved(page, control, key=None):
    """Click a control, or press a key on it, and return the file that this saves."""
    with page.expect_download() as download:
        control.press(key) if key else control.click()
    return download.value.path()


def tab_to(page, selector):
    """Reach a control with the Tab key alone."""
    for _ in range(1000):
        if page.evaluate("own => document.activeElement === document.querySelector(own)", selector):
            return page.locator(selector).first
        page.keyboard.press("Tab")
    raise AssertionError(f"{selector} cannot be reached by keyboard")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
