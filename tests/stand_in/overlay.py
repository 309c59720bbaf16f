"""A HUD and a hand, where the game has them at its smallest scale. The shapes and colours are our own."""

import zlib

import cv2
import numpy as np

SLOT = 20
ARM = [(0.74, 1.05), (0.69, 0.80), (0.75, 0.71), (0.83, 0.77), (0.93, 1.05)]
TOOL = [(0.90, 1.05), (0.83, 0.62), (0.72, 0.60), (0.84, 0.46), (0.99, 0.60), (0.88, 0.62), (0.96, 1.05)]


def draw_over(frame, simulation):
    (height, width), player, slots = frame.shape[:2], simulation.player, simulation.inventory.slots
    outline = np.array(TOOL if slots[0] else ARM) * (width, height)
    cv2.fillPoly(frame, [outline.astype(np.int32)], _colour(slots[0].item) if slots[0] else (178, 128, 102))

    left, top = width // 2 - 9 * SLOT // 2, height - SLOT - 1
    frame[top:, max(left, 0) : left + 9 * SLOT] //= 2
    for index, stack in enumerate(slots[:9]):
        x, edge = left + index * SLOT, (110, 110, 110) if index else (240, 240, 240)
        cv2.rectangle(frame, (x, top), (x + SLOT, height - 1), edge)
        if stack:
            cv2.rectangle(frame, (x + 4, top + 4), (x + SLOT - 4, top + SLOT - 4), _colour(stack.item), -1)
    cv2.rectangle(frame, (left, top - 7), (left + 9 * SLOT, top - 4), (24, 44, 30), -1)
    for index in range(10):
        heart = (255, 19, 19) if 2 * index < player.health else (40, 40, 40)
        meal = (184, 132, 88) if 2 * index < player.hunger.food else (40, 40, 40)
        for x, colour in ((left + 4 + 8 * index, heart), (left + 9 * SLOT - 4 - 8 * index, meal)):
            cv2.drawMarker(frame, (x, top - 13), colour, cv2.MARKER_DIAMOND, 5, 2)

    cross = cv2.drawMarker(np.zeros((height, width), np.uint8), (width // 2, height // 2), 1, cv2.MARKER_CROSS, 9) > 0
    frame[cross] = 255 - frame[cross]
    return frame


def _colour(item):
    return tuple(60 + byte // 2 for byte in zlib.crc32(item.encode()).to_bytes(4)[:3])
