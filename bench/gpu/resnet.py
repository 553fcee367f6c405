"""Trains torchvision's ResNet-50 for ten steps on random images."""

import torch  # type: ignore[import]
import torchvision  # type: ignore[import]


def main() -> None:
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = torchvision.models.resnet50().to(memory_format=torch.channels_last)
        images = torch.randn(64, 3, 224, 224).to(memory_format=torch.channels_last)
        labels = torch.randint(1000, (64,))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    for _ in range(10):
        with torch.autocast("cuda", torch.bfloat16):
            loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    print(f"last loss {loss.item():.1f}")


if __name__ == "__main__":
    main()
