"""What cameras, scanners, copiers and fax machines do to a training page."""

from typing import NamedTuple

import cv2
import numpy as np

from paraph.training.pages.drawing import Picture, Random, between, clouds, one_of, scaled


class Optics(NamedTuple):
    """The loss of detail. It applies alike to a picture and to its layers."""

    blur: float
    across: float
    down: float
    shake: tuple[float, float]

    @staticmethod
    def draw(random: Random, harshness: float = 1.0) -> "Optics":
        coarse = between(random, 0.3, 1) if random.random() < 0.35 * harshness else 1
        fax = 0.5 if coarse > 0.55 and random.random() < 0.1 * harshness else 1
        shake = random.normal(0, 2.5, 2) * (random.random() < 0.04 * harshness)
        blur = one_of(random, (0, 0.5, between(random, 0.4, 1.5))) * harshness
        return Optics(blur, coarse, coarse * fax, tuple(shake))

    def recorded(self, picture: Picture) -> Picture:
        """At the sensor's resolution."""
        if self.blur:
            picture = cv2.GaussianBlur(picture, (0, 0), self.blur)
        if any(self.shake):
            shift, size = np.c_[np.eye(2), self.shake], picture.shape[1::-1]
            picture = (
                picture + cv2.warpAffine(picture, shift, size, borderMode=cv2.BORDER_REFLECT)
            ) / 2
        return picture if self.down == 1 else scaled(picture, self.across, self.down)


def photographed(random: Random, sheet: Picture) -> Picture:
    """From levels to bytes, perhaps with uneven light, noise, no colour, and JPEG's blocks."""
    shape = sheet.shape
    light = np.float32(255)
    if random.random() < 0.45:
        uneven = between(random, 0.02, 0.16) * clouds(
            random, shape, max(shape) / between(random, 0.6, 3)
        )
        if random.random() < 0.3:  # the edge of a shadow
            uneven += 0.12 * np.tanh(between(random, 3, 40) * clouds(random, shape, max(shape)))
        light = (255 * (random.uniform(0.55, 0.95) + uneven).clip(0.25, 1))[..., None]
    sheet = sheet * light
    if random.random() < 0.5:
        sheet += between(random, 0.7, 8) * clouds(random, shape, between(random, 1, 2))[..., None]
    picture = sheet.clip(0, 255).astype(np.uint8)
    if random.random() < 0.35:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if random.random() < 0.4:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 95))]
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return picture
