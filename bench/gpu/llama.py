"""Trains a small Llama of Hugging Face's Transformers on random tokens, and times its steps.

One Triton kernel scales the gradient of the output layer. `--delay` makes that kernel slower and
changes nothing else, and `--find-delay` finds the value that makes a step so much longer.
"""

import argparse
import statistics
import time
from collections.abc import Callable

import torch  # type: ignore[import]
import triton  # type: ignore[import]
import triton.language as tl  # type: ignore[import]
from transformers import LlamaConfig, LlamaForCausalLM  # type: ignore[import]

BATCH, TOKENS, VOCABULARY, BLOCK = 8, 1024, 32000, 1024


@triton.jit(do_not_specialize=["delay"])  # type: ignore[misc]
def scale_gradient(gradient: torch.Tensor, delay: int, block: tl.constexpr) -> None:
    place = gradient + tl.program_id(0) * block + tl.arange(0, block)
    for _ in range(delay):
        tl.inline_asm_elementwise("nanosleep.u32 64; mov.u32 $0, 0;", "=r", [], tl.int32, False, 1)
    tl.store(place, tl.load(place) * 0.5)


def make_step() -> Callable[[int], float]:
    """Returns a function that trains one step with some delay, and gives the seconds taken."""
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=VOCABULARY,
        hidden_size=1024,
        intermediate_size=2816,
        num_hidden_layers=4,
        num_attention_heads=16,
        num_key_value_heads=4,
    )
    with torch.device("cuda"):
        model = LlamaForCausalLM(config)
        tokens = torch.randint(VOCABULARY, (BATCH, TOKENS))
    optimizer = torch.optim.AdamW(model.parameters())

    def step(delay: int) -> float:
        start = time.perf_counter()
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(tokens, labels=tokens).loss
        loss.backward()
        gradient = model.lm_head.weight.grad
        scale_gradient[(gradient.numel() // BLOCK,)](gradient, delay, BLOCK)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        loss.item()
        return time.perf_counter() - start

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--delay", type=int, default=0)
    parser.add_argument("--find-delay", type=float, metavar="PERCENT")
    options = parser.parse_args()
    step = make_step()

    def median_step(delay: int) -> float:
        return statistics.median(step(delay) for _ in range(options.steps))

    if options.find_delay is None:
        print(f"median step {1000 * median_step(options.delay):.3f} ms")
        return
    usual, delay = median_step(0), 2000
    for _ in range(3):
        delay = round(delay * options.find_delay / (100 * (median_step(delay) / usual - 1)))
    print(delay, f"{100 * (median_step(delay) / median_step(0) - 1):.1f}")


if __name__ == "__main__":
    main()
