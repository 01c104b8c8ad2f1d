"""Notes which of a fit's steps the comparison and the viewer have really painted."""

from contextlib import contextmanager


@contextmanager
def painted_parameters(window):
    """By view, the parameters of each picture, in order. An overlay runs in the paint event."""
    views, head = window.workspaces.panel("Comparison").views, window.workspaces.panel("3D Viewer").view
    painted = {"comparison": [], "viewer": []}
    views.reconstruction.overlays.append(lambda *_: painted["comparison"].append(views.frame.parameters))
    head.overlays.append(lambda *_: painted["viewer"].append(head.frame.shot.scene.parameters))
    yield painted
    views.reconstruction.overlays.pop()
    head.overlays.pop()


def steps_among(painted, history):
    """The accepted rows that were painted, in order. A region may start with the last one's very values."""
    return [
        row
        for parameters in dict.fromkeys(painted)
        for row, step in enumerate(history)
        if step.accepted and step.parameters is parameters
    ]
