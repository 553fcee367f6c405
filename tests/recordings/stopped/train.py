"""The program of these recordings: `raise` fails after 40 steps, and `serve` runs until stopped."""

import itertools
import sys
from pathlib import Path

import torch  # type: ignore[import]

mode, count_file = sys.argv[1:]
torch.manual_seed(0)
layers = torch.nn.Linear(4096, 8192), torch.nn.GELU(), torch.nn.Linear(8192, 4096)
model = torch.nn.Sequential(*layers).to("cuda", torch.bfloat16)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
x = torch.randn(16384, 4096, device="cuda", dtype=torch.bfloat16)
for step in itertools.count(1):
    loss = model(x).float().square().mean()
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    loss.item()
    Path(count_file).write_text(str(step))
    if step == 40:
        if mode == "raise":
            raise RuntimeError("the loss is not finite")
        print("paused", flush=True)
