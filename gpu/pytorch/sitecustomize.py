"""Makes PyTorch mark its operators and modules, for `--operators`.

Python loads this file as it starts, because Ridge puts its folder on PYTHONPATH. It imports nothing
of PyTorch's, and waits for the program to do so. PyTorch sends the ranges to ROCTx on AMD and to
NVTX on NVIDIA. Their names are those that PyTorch's own profiler uses.
"""

from __future__ import annotations

import atexit
import functools
import importlib.machinery
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Sequence
from types import FrameType, ModuleType
from typing import Any


def _line_of(frame: FrameType) -> str:
    return f"{frame.f_code.co_filename}({frame.f_lineno}): {frame.f_code.co_name}"


def _caller_outside(package: str) -> str:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in (
        package,
        __name__,
    ):
        frame = frame.f_back
    return _line_of(frame)


@functools.lru_cache(maxsize=1024)
def _names_of_module(kind: Any) -> tuple[str | None, str]:
    """A user's module is at the start of its forward(), and one of PyTorch's has no line."""
    try:
        forward = getattr(kind.forward, "__wrapped__", kind.forward)
        code = None if forward.__module__.startswith("torch.") else forward.__code__
    except AttributeError:  # That of a scripted or traced module is no Python function.
        code = None
    line = f"{code.co_filename}({code.co_firstlineno}): {code.co_name}" if code else None
    return line, f"nn.Module: {kind.__name__}"


def _call_in_ranges(line: str, name: str, call: Any, args: Any, kwargs: Any) -> Any:
    ranges = sys.modules["torch"].cuda.nvtx
    ranges.range_push(line)
    ranges.range_push(name)
    try:
        return call(*args, **kwargs)
    finally:
        ranges.range_pop()
        ranges.range_pop()


def _call_without_waiting(torch: Any, call: Callable[[], Any]) -> None:
    """emit_nvtx() waits for the GPU, which would start the runtime before the program chose one."""
    synchronize, torch.cuda.synchronize = torch.cuda.synchronize, lambda: None
    try:
        call()
    finally:
        torch.cuda.synchronize = synchronize


def _mark_operators(torch: Any) -> None:
    marking = torch.autograd.profiler.emit_nvtx(record_shapes=True)
    _call_without_waiting(torch, marking.__enter__)
    # PyTorch warns of a profiler that is left running. It belongs to the thread that started it.
    if threading.current_thread() is threading.main_thread():
        atexit.register(_call_without_waiting, torch, lambda: marking.__exit__(None, None, None))


def _mark_modules(torch: Any) -> None:
    call_module = torch.nn.Module._call_impl

    @functools.wraps(call_module)
    def call_marked(*args: Any, **kwargs: Any) -> Any:
        # A range inside compiled code would split its graph.
        if torch.compiler.is_compiling():
            return call_module(*args, **kwargs)
        line, name = _names_of_module(args[0].__class__)
        return _call_in_ranges(line or _caller_outside("torch"), name, call_module, args, kwargs)

    torch.nn.Module._call_impl = call_marked


def _mark_torch(torch: Any) -> None:
    _mark_operators(torch)
    _mark_modules(torch)
    _marked.add("torch")


def _mark_triton(jit: Any) -> None:
    launch = jit.JITFunction.run

    @functools.wraps(launch)
    def launch_marked(*args: Any, **kwargs: Any) -> Any:
        if "torch" not in _marked:
            return launch(*args, **kwargs)
        name = f"triton::{args[0].fn.__name__}, op_id = 0"
        return _call_in_ranges(_caller_outside("triton"), name, launch, args, kwargs)

    jit.JITFunction.run = launch_marked


class _ImportWatch:
    """Calls a function once its module has been imported."""

    def __init__(self, actions: dict[str, Callable[[Any], None]]) -> None:
        self._actions = actions
        self._is_searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if self._is_searching or name not in self._actions:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _Loader(spec.loader.name, spec.loader.path, self._actions[name])
        return spec


class _Loader(importlib.machinery.SourceFileLoader):
    def __init__(self, name: str, path: str, action: Callable[[Any], None]) -> None:
        super().__init__(name, path)
        self._action = action

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        try:
            self._action(module)
        except Exception as error:  # The program is worth more than its ranges.
            print(f"ridge: cannot mark the operators of {self.name}: {error}", file=sys.stderr)


def _run_hidden_sitecustomize() -> None:
    """Python loads only the first file of this name, and the environment may have its own."""
    here = os.path.dirname(os.path.realpath(__file__))
    others = [folder for folder in sys.path if os.path.realpath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


_marked: set[str] = set()
sys.meta_path.insert(0, _ImportWatch({"torch": _mark_torch, "triton.runtime.jit": _mark_triton}))
_run_hidden_sitecustomize()
