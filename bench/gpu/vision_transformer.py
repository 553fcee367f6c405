"""Trains timm's ViT-B/16 for ten steps on random images."""

import timm  # type: ignore[import]
import torch  # type: ignore[import]


def main() -> None:
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = timm.create_model("vit_base_patch16_224")
        images = torch.randn(64, 3, 224, 224)
        labels = torch.randint(1000, (64,))
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5)
    for _ in range(10):
        with torch.autocast("cuda", torch.bfloat16):
            loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    print(f"last loss {loss.item():.1f}")


if __name__ == "__main__":
    main()
