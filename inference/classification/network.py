"""The classifier: it reads one straightened chromosome, stretched to a fixed length so that bands keep their rows."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from inference.karyotype import CLASSES
from inference.networks import create_backbone
from inference.training.session import Session

SHAPE = (160, 24)
# In chromosome widths:
HALF_WIDTH = 0.8
MARGIN = 0.8  # shows whether the chromosome really ends at the tip of its axis
PLACES = SHAPE[0] // 8


class Reading(NamedTuple):
    """Logits for a batch of strips."""

    classes: Tensor
    """(strip, class, direction), with the p end at the top, then at the bottom; one softmax spans both."""
    whole: Tensor
    """That the axis follows one object from tip to tip."""
    rearranged: Tensor
    """That its bands are those of no normal chromosome."""
    odd: Tensor
    """(strip, place), from the top: that the change lies there, if there is one."""


class Classifier(nn.Module):
    def __init__(self, backbone: str, session: Session | None = None) -> None:
        super().__init__()
        self.trunk = create_backbone(backbone, session, in_chans=2, features_only=True, out_indices=(3,))
        self.rows = nn.Sequential(nn.Linear(self.trunk.feature_info.channels()[0], 128), nn.ReLU())
        self.bands = nn.Sequential(nn.Dropout(0.1), nn.Linear(SHAPE[0] // 16 * 128, 256), nn.LayerNorm(256))
        self.size = nn.Sequential(nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, 256))
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, 2 * len(CLASSES) + 2))
        self.odd_row = nn.Linear(128, 2)
        self.odd_place = nn.Sequential(nn.ReLU(), nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, PLACES))

    def forward(self, strips: Tensor, sizes: Tensor) -> Reading:
        """Read densities, (strip, 1, *SHAPE). `sizes` is the log of each length over the cell's usual one, or NaN."""
        # Bands can be faint beside the step from background to chromosome, so show them at full contrast too.
        spread, mean = torch.std_mean(strips[..., 30:-30, 8:-8], (2, 3), keepdim=True)
        contrast = ((strips - mean) / (spread + 0.02)).clamp(-3, 3)
        (features,) = self.trunk(torch.cat([strips * 2, contrast], 1).contiguous(memory_format=torch.channels_last))
        rows = self.rows(features.permute(0, 2, 3, 1).mean(2))
        bands = self.bands(rows.flatten(1))
        size = self.size(torch.stack([4 * sizes.nan_to_num(0), sizes.isfinite().float()], -1))
        logits = self.head(bands + size).float()
        odd = self.odd_row(rows).flatten(1) + self.odd_place(bands + size)
        return Reading(logits[:, :-2].unflatten(1, (-1, 2)), logits[:, -2], logits[:, -1], odd.float())
