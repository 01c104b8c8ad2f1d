"""What `symgui demo --out` writes: the sample photo's fit, and a picture beside its folder."""

from pathlib import Path

from symgui.io.atomic import check_writable
from symgui.io.output import Output
from symgui.io.samples import sample_portrait
from symgui.presentation.face import ExportedFace
from symgui.results.fit_folder import fit_files, photo_folders


class DemoFiles:
    """Making one refuses, before the fit, an output that could not be written."""

    def __init__(self, picture: Path, replace: bool) -> None:
        self.picture = picture
        check_writable(picture.parent)
        (self._place,) = photo_folders([sample_portrait()], picture.parent, replace=replace)
        self._output = Output((picture,), "demo", replace=replace)
        self._place.check()
        self._output.check()

    def write(self, face: ExportedFace, png: bytes) -> Path:
        """Returns the fit's folder."""
        self._output.check()
        written = self._place.write(fit_files(self._place.folder, face), face.stamp)
        self._output.write({self.picture: png})
        return written[0].parent
