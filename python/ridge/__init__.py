"""Drives the Ridge GPU profiler from Python.

Each function that takes `**options` passes them to the program as flags, so `group_by="shape"`
means `--group-by shape`. True gives a flag with no value, and a list repeats the flag.
"""

from ._comparison import Comparison, compare
from ._errors import InputError, NoteWarning, ProgramNotFoundError, RidgeError, UsageError
from ._markers import region, step
from ._recording import profile, trace
from ._records import Record, Records
from ._workload import Workload

__version__ = "0.2.0"

__all__ = [
    "Comparison",
    "InputError",
    "NoteWarning",
    "ProgramNotFoundError",
    "Record",
    "Records",
    "RidgeError",
    "UsageError",
    "Workload",
    "compare",
    "profile",
    "region",
    "step",
    "trace",
]
