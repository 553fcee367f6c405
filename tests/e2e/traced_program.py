"""A model of a host that drives a GPU, which writes the synthetic trace that rocprofv3 would."""

from collections import namedtuple
from contextlib import contextmanager

from synthetic import write_table

US = 1000
MS = 1000 * US
ORIGIN = 10**12
PID = 4000

Kernel = namedtuple("Kernel", "name start end gpu stream call", defaults=(1, 1, None))
Copy = namedtuple("Copy", "start end gpu stream", defaults=(1, 1))
Span = namedtuple("Span", "name start end thread", defaults=(PID,))


def times(event):
    return {"Start_Timestamp": ORIGIN + event.start, "End_Timestamp": ORIGIN + event.end}


def launch_columns(number, kernel):
    return {
        "Agent_Id": f"Agent {kernel.gpu}",
        "Queue_Id": kernel.stream,
        "Thread_Id": PID,
        "Dispatch_Id": number + 1,
        "Kernel_Name": kernel.name,
        "Correlation_Id": 0 if kernel.call is None else kernel.call + 1,
    }


def kernel_row(number, kernel):
    sizes = {
        f"{what}_Size_{axis}": 64 if axis == "X" else 1
        for what in ("Workgroup", "Grid")
        for axis in "XYZ"
    }
    return {
        "Kind": "KERNEL_DISPATCH",
        "Stream_Id": kernel.stream,
        **launch_columns(number, kernel),
        **times(kernel),
        **sizes,
    }


def copy_row(copy):
    return {
        "Kind": "MEMORY_COPY",
        "Direction": "MEMORY_COPY_HOST_TO_DEVICE",
        "Stream_Id": copy.stream,
        "Source_Agent_Id": "Agent 0",
        "Destination_Agent_Id": f"Agent {copy.gpu}",
        "Correlation_Id": 0,
        **times(copy),
    }


def span_rows(domain, spans, first_id):
    return [
        {
            "Domain": domain,
            "Function": span.name,
            "Process_Id": PID,
            "Thread_Id": span.thread,
            "Correlation_Id": first_id + number,
            **times(span),
        }
        for number, span in enumerate(spans)
    ]


class Program:
    """Times are nanoseconds. A kernel's `call` is an index of `calls`."""

    LAUNCH = 4 * US
    LATENCY = 2 * US
    WAKE_UP = 3 * US

    def __init__(self):
        self.kernels, self.copies, self.calls, self.ranges = [], [], [], []
        self.now = 0
        self.idle_from = 0

    def work(self, ns):
        self.now += ns

    def call(self, name, ns):
        self.calls.append(Span(name, self.now, self.now + ns))
        self.work(ns)

    def launch(self, name, ns, not_before=0):
        self.call("hipLaunchKernel", self.LAUNCH)
        start = max(self.now + self.LATENCY, self.idle_from, not_before)
        self.idle_from = start + ns
        self.kernels.append(Kernel(name, start, self.idle_from, call=len(self.calls) - 1))

    def synchronize(self, name="hipStreamSynchronize"):
        self.call(name, max(self.idle_from - self.now, 0) + self.WAKE_UP)

    def copy(self, ns):
        start = max(self.now + self.LATENCY, self.idle_from)
        self.idle_from = start + ns
        self.copies.append(Copy(start, self.idle_from))
        self.synchronize("hipMemcpy")

    @contextmanager
    def range(self, name):
        start = self.now
        yield
        self.ranges.append(Span(name, start, self.now))

    def write(self, folder, with_calls=True):
        tables = {
            "kernel": [kernel_row(*numbered) for numbered in enumerate(self.kernels)],
            "memory_copy": [copy_row(copy) for copy in self.copies],
            "hip_api": span_rows("HIP_RUNTIME_API", self.calls if with_calls else [], 1),
            "marker_api": span_rows("MARKER_CORE_API", self.ranges, 1 + len(self.calls)),
        }
        for kind, rows in tables.items():
            if rows:
                write_table(folder / f"out_{kind}_trace.csv", rows)
        return folder

    def write_counters(self, folder, waves):
        """A later run that counted `waves[i]` in dispatch i, one kernel at a time."""
        rows = []
        for number, kernel in enumerate(self.kernels):
            start = 10_000 * MS + number * MS
            rows.append(
                {
                    **launch_columns(number, kernel),
                    "Process_Id": PID + 100,
                    "Grid_Size": 64,
                    "Workgroup_Size": 64,
                    "Counter_Name": "SQ_WAVES",
                    "Counter_Value": waves[number],
                    **times(kernel._replace(start=start, end=start + kernel.end - kernel.start)),
                }
            )
        write_table(folder / "pmc_counter_collection.csv", rows)
        return folder
