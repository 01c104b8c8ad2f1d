import numpy as np

from symgui.io.export.obj import obj_text


def test_an_obj_has_the_digits_that_python_would_write(model):
    random = np.random.default_rng(0)
    vertices = (random.normal(size=(500, 3)) * 10.0 ** random.integers(-6, 6, (500, 3))).astype(np.float32)
    vertices[:2] = (0, -0.0, 9.99996), (0.03125, -1000, 0.09375)
    lines = obj_text(model, vertices).splitlines()
    assert lines[1:501] == ["v {:.4f} {:.4f} {:.4f}".format(*row) for row in vertices.tolist()]
    assert [int(corner.split("/")[0]) - 1 for corner in lines[-1].split()[1:]] == [*model.triangles[-1]]
