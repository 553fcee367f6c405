"""Trains a small Llama on random tokens, or decodes with it, and prints the time of a step."""

import argparse
import statistics
import time
from collections.abc import Callable

import torch  # type: ignore[import]

from model import MOST_TOKENS, VOCABULARY, Llama

BATCH, PROMPT = 8, 512

Step = Callable[[], float]


def training(model: Llama) -> Step:
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
    tokens, targets = torch.randint(VOCABULARY, (2, BATCH, MOST_TOKENS))
    places = torch.arange(MOST_TOKENS)

    def step() -> float:
        logits = model(tokens, places)
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return float(loss.item())

    return step


def decoding(model: Llama, use_graph: bool) -> Step:
    model.requires_grad_(False).keep_keys_and_values(BATCH)
    prompt = torch.randint(VOCABULARY, (BATCH, PROMPT))
    tokens = model(prompt, torch.arange(PROMPT))[:, -1:].argmax(-1)
    places = torch.tensor([PROMPT])

    def decode() -> None:
        tokens.copy_(model(tokens, places).argmax(-1))
        places.add_(1)

    advance = decode
    if use_graph:
        decode()  # The libraries set themselves up, which they cannot do during a capture.
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            decode()
        advance = graph.replay

    def step() -> float:
        advance()
        return float(tokens[0].item())

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["train", "decode", "graph"])
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--compile", metavar="CLASS", help="compile the modules of this class")
    options = parser.parse_args()

    torch.manual_seed(0)
    with torch.device("cuda"):
        model = Llama().bfloat16()
        for module in model.modules():
            if type(module).__name__ == options.compile:
                module.compile()
        is_training = options.job == "train"
        step = training(model) if is_training else decoding(model, options.job == "graph")

    seconds = []
    for _ in range(options.steps):
        start = time.perf_counter()
        result = step()
        seconds.append(time.perf_counter() - start)
    print(f"last {'loss' if is_training else 'token'} {result:.5g}")
    print(f"median step {1000 * statistics.median(seconds):.3f} ms")


if __name__ == "__main__":
    main()
