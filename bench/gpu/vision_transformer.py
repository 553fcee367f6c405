"""Trains timm's ViT-B/16 for ten steps on random images."""

import timm  # type: ignore[import]
import torch  # type: ignore[import]
from image_training import train


def main() -> None:
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = timm.create_model("vit_base_patch16_224")
        images = torch.randn(64, 3, 224, 224)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5)
    train(model, optimizer, images)


if __name__ == "__main__":
    main()
