"""Trains torchvision's ResNet-50 for ten steps on random images."""

import torch  # type: ignore[import]
import torchvision  # type: ignore[import]
from image_training import train


def main() -> None:
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = torchvision.models.resnet50().to(memory_format=torch.channels_last)
        images = torch.randn(64, 3, 224, 224).to(memory_format=torch.channels_last)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    train(model, optimizer, images)


if __name__ == "__main__":
    main()
