"""The segmentation network: a small U-Net (Ronneberger et al. 2015)."""

from torch import Tensor, nn
from torch.nn import functional

from symgui.training.layers import Residual, layer

_WIDTHS = (16, 32, 48, 64, 96)


class SegmentationNetwork(nn.Module):
    """From crops (b, inputs, n, n) to log odds (b, 4 kinds, n / 2, n / 2): each cell's four pixels."""

    def __init__(self, inputs: int = 3, kinds: int = 1) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(
                layer(before, after, stride=2), Residual(after) if before > 16 else layer(after, after)
            )
            for before, after in zip((inputs, *_WIDTHS), _WIDTHS, strict=False)
        )
        steps = list(zip(_WIDTHS[:0:-1], _WIDTHS[-2::-1], strict=True))
        self.narrow = nn.ModuleList(layer(before, after, 1) for before, after in steps)
        self.up = nn.ModuleList(layer(after, after) for _, after in steps)
        self.out = nn.Conv2d(_WIDTHS[0], 4 * kinds, 3, padding=1)

    def forward(self, values: Tensor) -> Tensor:
        skips = [values := down(values) for down in self.down]
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            values = up(skip + functional.interpolate(narrow(values), scale_factor=2))
        return self.out(values)
