"""Small videos for tests."""

import cv2
import numpy as np


def write_clip(path, frames, codec="mp4v", rate=5):
    """`frames` are BGR. OpenCV takes some names for patterns, so the file is named afterwards."""
    plain = path.with_name(f"clip{path.suffix.lower()}")
    writer = cv2.VideoWriter(str(plain), cv2.VideoWriter.fourcc(*codec), rate, frames[0].shape[1::-1])
    assert writer.isOpened()
    for frame in frames:
        writer.write(np.ascontiguousarray(frame))
    writer.release()
    plain.rename(path)
