"""A real sitter before a plain wall, with things drawn on whose colour and outline are known."""

from dataclasses import replace

import cv2
import numpy as np

from tests.hair_score import person_before_wall

RED, BROWN = (170, 30, 40), (58, 40, 28)


def _outline(face, millimetres, depth):
    points = np.column_stack([millimetres, np.full(len(millimetres), depth)])
    return [face.parameters.camera.project(points).astype(np.int32)]


def _oval(middle, half):
    angles = np.linspace(0, 2 * np.pi, 60)
    return middle + half * np.column_stack([np.cos(angles), np.sin(angles)])


def _cloth(face, colour, mask):
    folds = cv2.GaussianBlur(np.random.default_rng(0).standard_normal(mask.shape), (0, 0), 1.5, sigmaY=6)
    cloth = np.clip((1 + 0.1 * folds / folds.std())[..., None] * colour, 0, 255).astype(np.uint8)
    return replace(face.photo, pixels=np.where(mask[..., None] > 0, cloth, face.photo.pixels))


def _blank(face):
    return np.zeros(face.photo.pixels.shape[:2], np.uint8)


def in_a_headscarf(face):
    mask = cv2.fillPoly(_blank(face), _outline(face, _oval((0, 15), (108, 150)), -70), 1)
    cv2.fillPoly(mask, _outline(face, [(-85, -60), (85, -60), (125, -190), (-125, -190)], -70), 1)
    return _cloth(face, RED, cv2.fillPoly(mask, _outline(face, _oval((0, -3), (64, 84)), 10), 0))


def with_a_long_beard(face):
    mask = cv2.fillPoly(_blank(face), _outline(face, _oval((0, -55), (62, 76)), 15), 1)
    return _cloth(face, BROWN, cv2.fillPoly(mask, _outline(face, _oval((0, 10), (72, 68)), 30), 0))


def in_glasses(face, dark=False):
    pixels, width = face.photo.pixels.copy(), round(1.5 * face.parameters.camera.scale)
    for side in (-1, 1):
        lens = _outline(face, _oval((33 * side, 23), (25, 19)), 36)
        cv2.polylines(pixels, lens, True, (20, 20, 60), width, cv2.LINE_AA)
        if dark:
            cv2.fillPoly(pixels, lens, (15, 15, 20))
    cv2.polylines(pixels, _outline(face, [(-10, 30), (10, 30)], 42), False, (20, 20, 60), width, cv2.LINE_AA)
    return replace(face.photo, pixels=pixels)


def before_a_green_wall(face):
    person = cv2.erode(person_before_wall(face.photo.pixels).view(np.uint8), np.ones((5, 5), np.uint8))
    return _cloth(face, (30, 200, 40), 1 - person)


def with_a_raised_arm(face):
    arm = [(88, -220), (88, 40), (50, 200), (115, 220), (215, 10), (240, -220)]
    mask = cv2.fillPoly(_blank(face), _outline(face, arm, -40), 1)
    x, y = face.parameters.camera.project(np.array([[40.0, -10, 25]]))[0].astype(int)
    return _cloth(face, face.photo.pixels[y, x], mask)


def beside_a_twin(face):
    pixels, person = face.photo.pixels, person_before_wall(face.photo.pixels)
    shift = round(135 * face.parameters.camera.scale)
    twin = np.roll(person, shift, axis=1) & ~person & (np.arange(pixels.shape[1]) > shift)
    return replace(face.photo, pixels=np.where(twin[..., None], np.roll(pixels, shift, axis=1), pixels))


def in_a_mask(face):
    outline = [(0, 8), (72, -8), (70, -60), (35, -100), (-35, -100), (-70, -60), (-72, -8)]
    return _cloth(face, (110, 170, 220), cv2.fillPoly(_blank(face), _outline(face, outline, 5), 1))


def in_a_cap(face):
    dome = _oval((0, 65), (98, 95))[:30]
    return _cloth(face, RED, cv2.fillPoly(_blank(face), _outline(face, dome, -30), 1))


def in_a_wide_hat(face):
    mask = cv2.fillPoly(_blank(face), _outline(face, _oval((0, 65), (98, 105))[:30], -30), 1)
    return _cloth(face, RED, cv2.fillPoly(mask, _outline(face, _oval((0, 85), (150, 22)), -30), 1))
