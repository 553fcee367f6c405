"""The training loop of the benchmarks that classify images."""

import torch  # type: ignore[import]


def train(model: torch.nn.Module, optimizer: torch.optim.Optimizer, images: torch.Tensor) -> None:
    """Takes ten steps on these images, with random labels."""
    labels = torch.randint(1000, (len(images),), device=images.device)
    for _ in range(10):
        with torch.autocast("cuda", torch.bfloat16):
            loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    print(f"last loss {loss.item():.1f}")
