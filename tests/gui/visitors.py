"""Small photos of London sitters, and a camera that plays them."""

import cv2

SHOTS = {"ahead": "neutral/{}_03.jpg", "left": "views/{}_04.jpg", "right": "views/{}_02.jpg"}
"""By the way that the sitter has turned, in their own words."""


def sitter(data, person, pose, side=360):
    """BGR."""
    pixels = cv2.imread(str(data / "london" / SHOTS[pose].format(person)))
    return cv2.resize(pixels, (side, side), interpolation=cv2.INTER_AREA)


def write_views(data, folder, person, poses=SHOTS, side=360):
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{person} {pose}.png" for pose in poses]
    for path, pose in zip(paths, poses, strict=True):
        cv2.imwrite(str(path), sitter(data, person, pose, side))
    return paths


class Camera:
    def __init__(self, pixels):
        self.pixels, self.released = pixels, False

    def read(self):
        return True, self.pixels

    def isOpened(self):
        return True

    def release(self):
        self.released = True
