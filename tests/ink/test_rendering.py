import numpy as np

from paraph import Trajectory
from paraph.ink.rendering import render

# An L, written downwards and then to the right, with a lift back to the top right.
ELL = Trajectory([0, 0, 50, 50], [100, 0, 0, 100], pressure=[200, 800, 400, 0])


def test_the_image_is_upright_centred_and_as_bright_as_the_pressure():
    image = render(ELL)
    assert (image.shape, image.dtype) == ((256, 256), np.uint8)
    rows, columns = np.nonzero(image)
    assert abs(rows.min() + rows.max() - 255) <= 1 >= abs(columns.min() + columns.max() - 255)
    assert 1.9 < np.ptp(rows) / np.ptp(columns) < 2.1
    stem = image[[3, 128, 252], 65]
    np.testing.assert_allclose(stem, np.array([200, 500, 800]) / 800 * 255, atol=3)
    assert not image[:240, 70:].any()  # nothing is drawn in the air


def test_without_pressure_ink_is_white():
    assert render(ELL, pressure=False)[[3, 128, 252], 65].tolist() == [255] * 3
