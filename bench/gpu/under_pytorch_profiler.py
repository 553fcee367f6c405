"""Runs a Python script under PyTorch's profiler, with shapes and stacks.

It writes the GPU time of each operator, by PyTorch's own count, as JSON.
"""

import argparse
import json
import runpy
import sys
from pathlib import Path

import torch  # type: ignore[import]
import torch._dynamo  # type: ignore[import]  # Optimisers import it, which is slow with stacks.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=Path, help="for the nanoseconds of each operator")
    parser.add_argument("--trace", help="for PyTorch's trace")
    parser.add_argument("script", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    sys.argv = options.script
    sys.path.insert(0, str(Path(sys.argv[0]).parent))
    with torch.profiler.profile(record_shapes=True, with_stack=True) as profiler:
        runpy.run_path(sys.argv[0], run_name="__main__")
    if options.trace:
        profiler.export_chrome_trace(options.trace)
    if options.times:
        times = {
            row.key: 1000 * row.self_device_time_total
            for row in profiler.key_averages()
            if row.device_type == torch.autograd.DeviceType.CPU and row.self_device_time_total > 0
        }
        options.times.write_text(json.dumps(times, indent=1))


if __name__ == "__main__":
    main()
