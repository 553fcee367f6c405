"""Trains one transformer layer on random data, and prints its loss and the time of a step."""

import argparse
import statistics
import time

import torch  # type: ignore[import]

BATCH, TOKENS, WIDTH, HEADS = 16, 1024, 1024, 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=30)
    steps = parser.parse_args().steps

    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(
        WIDTH, HEADS, 4 * WIDTH, batch_first=True, device="cuda", dtype=torch.bfloat16
    )
    optimizer = torch.optim.AdamW(layer.parameters(), fused=True)
    tokens = torch.randn(BATCH, TOKENS, WIDTH, device="cuda", dtype=torch.bfloat16)

    losses, seconds = [], []
    for _ in range(steps):
        start = time.perf_counter()
        with torch.cuda.nvtx.range("forward"):
            loss = layer(tokens).float().square().mean()
        with torch.cuda.nvtx.range("backward"):
            loss.backward()
        with torch.cuda.nvtx.range("update"):
            optimizer.step()
            optimizer.zero_grad()
        losses.append(loss.item())
        seconds.append(time.perf_counter() - start)
    print(f"loss {losses[0]:.4f} -> {losses[-1]:.4f}")
    print(f"median step {1000 * statistics.median(seconds):.3f} ms")


if __name__ == "__main__":
    main()
