import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from symgui.gui.widgets.photo_view import PhotoView, Tool
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.viewport import Projection


def drawn(picture, projection):
    width, height = (round(side * projection.ratio) for side in projection.size)
    image = QImage(width, height, QImage.Format.Format_RGBX8888)
    image.setDevicePixelRatio(projection.ratio)
    image.fill(Qt.GlobalColor.black)
    with QPainter(image) as painter:
        picture.paint(painter, projection)
    return np.array(image.constBits()).reshape(height, width, 4)[..., :3]


def numbered_photo():
    x, y = np.meshgrid(np.arange(250), np.arange(200))
    return np.dstack([x, y, np.zeros_like(x)]).astype(np.uint8)


class Clicks(Tool):
    def __init__(self):
        self.positions = []

    def press(self, pointer):
        self.positions.append(pointer.position)
        return True


@pytest.fixture
def view(qtbot):
    view = PhotoView()
    qtbot.addWidget(view)
    view.resize(400, 300)
    view.set_photo(numbered_photo())
    return view


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
@pytest.mark.parametrize("zoom", [0.09, 0.31, 0.8, 1, 2.7, 11.3, 26.1])
def test_a_spot_is_drawn_where_its_coordinates_say(qapp, zoom, ratio):
    spot = np.array([1203.5, 877.5])
    x, y = np.meshgrid(np.arange(1100, 1400) + 0.5, np.arange(700, 1000) + 0.5)
    pixels = np.zeros((1500, 2000, 3), np.uint8)
    pixels[700:1000, 1100:1400, 0] = 255 * np.exp(
        -(((x - spot[0]) ** 2 + (y - spot[1]) ** 2) * (zoom / 4) ** 2)
    )
    projection = Projection.about((1202.3, 878.9), zoom, (200, 160), ratio)
    red = drawn(Picture(pixels), projection)[..., 0].astype(float)
    middle = [np.average(np.arange(len(sums)) + 0.5, weights=sums) for sums in (red.sum(0), red.sum(1))]
    assert middle == pytest.approx(projection.to_widget(spot) * ratio, abs=0.6)


def test_a_small_transparent_picture_covers_its_box(qapp):
    pixels = np.full((10, 10, 4), (200, 100, 0, 128), np.uint8)
    screen = drawn(Picture(pixels, (20, 40, 60, 80)), Projection(1, (0, 0), (100, 100)))
    assert screen[40:80, 20:60].mean(axis=(0, 1)) == pytest.approx([100, 50, 0], abs=1)
    assert np.count_nonzero(screen[..., 0]) == 40 * 40


def test_a_click_lands_on_the_pixel_under_the_mouse(qtbot, view):
    view.set_tool(clicks := Clicks())
    view.viewport.zoom_by(19.3, (101, 57))
    screen = view.grab().toImage()
    for point in np.random.default_rng(0).integers(0, 300, (40, 2)).tolist():
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(*point))
        colour = screen.pixelColor(*point)
        assert clicks.positions[-1] == pytest.approx((colour.red() + 0.5, colour.green() + 0.5), abs=0.55)


def test_the_wheel_zooms_at_the_cursor_in_every_sharing_view(qtbot, view):
    other = PhotoView(view.viewport)
    qtbot.addWidget(other)
    other.resize(view.size())
    before, at = view.projection, QPointF(310, 70)
    rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view, QWheelEvent(at, at, QPoint(), QPoint(0, 360), *rest))
    assert other.projection.zoom > 1.9 * before.zoom
    assert other.projection.to_photo((310.5, 70.5)) == pytest.approx(before.to_photo((310.5, 70.5)))


def test_dragging_pans_where_no_tool_takes_it(qtbot, view):
    held = view.projection.to_photo((100, 100))
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    qtbot.mouseMove(view, QPoint(160, 80))
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(160, 80))
    assert view.projection.to_widget(held) == pytest.approx((160, 80))
