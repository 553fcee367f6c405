"""Whether a program is GPU-bound or host-bound, on models whose fault is known."""

import json
import re

import pytest
from pytest import approx
from support import read_rows
from synthetic import write_table
from traced_program import MS, US, Kernel, Program


def loop(body, times=100, program=None):
    program = program or Program()
    for _ in range(times):
        body(program)
    return program


def tiny(program):
    program.launch("tiny", 1 * US)


def sound(program):
    program.launch("gemm", 500 * US)
    program.launch("relu", 50 * US)


def after(step):
    """A loop's body in which a 20 us kernel is followed by `step`."""

    def body(program):
        program.launch("kernel", 20 * US)
        step(program)

    return body


def waits(program):
    tiny(program)
    program.synchronize()


def reads_back(program):
    tiny(program)
    program.copy(1 * US)


def prepares(program):
    program.synchronize()
    program.work(1 * MS)


def stalls(program):
    program.launch("consumer", 20 * US, not_before=program.idle_from + MS)


def launches_slowly(program):
    program.LAUNCH = 500 * US
    waits(program)


FAULTS = {
    "launches": (tiny, "launches", "hipLaunchKernel"),
    "framework": (lambda p: (tiny(p), p.work(15 * US)), "launches", "hipLaunchKernel"),
    "slow launches": (launches_slowly, "launches", "hipLaunchKernel"),
    "waits": (waits, "synchronization", "hipStreamSynchronize"),
    "reads back": (reads_back, "synchronization", "hipMemcpy"),
    "copies": (after(lambda p: p.copy(400 * US)), "copies", "hipMemcpy"),
    "allocates": (after(lambda p: p.call("cudaMalloc", 300 * US)), "allocation", "cudaMalloc"),
    "loads": (after(lambda p: p.call("hipModuleLoad", MS)), "runtime", "hipModuleLoad"),
    "prepares": (after(prepares), "host", None),
    "stalls": (stalls, "dependency", None),
}


def timeline_of(ridge, program, folder, **options):
    return ridge.workload(program.write(folder, **options), "-b", "timeline")["timeline"]


@pytest.mark.parametrize(("body", "rule", "call"), FAULTS.values(), ids=FAULTS)
def test_a_host_bound_program_is_told_why(ridge, tmp_path, body, rule, call):
    program = loop(body)
    timeline = timeline_of(ridge, program, tmp_path)
    assert timeline["classification"] == "host_bound"
    (finding,) = timeline["findings"]
    assert (finding["rule"], finding["call"]) == (rule, call)
    assert "99 gaps" in finding["evidence"]
    span = program.kernels[-1].end - program.kernels[0].start
    assert timeline["max_speedup"] == approx(span / sum(k.end - k.start for k in program.kernels))


def test_without_host_calls_only_short_gaps_get_a_cause(ridge, tmp_path):
    for name, body in ("launches", tiny), ("untraced", after(prepares)):
        timeline = timeline_of(ridge, loop(body), tmp_path / name, with_calls=False)
        assert [finding["rule"] for finding in timeline["findings"]] == [name]
        assert timeline["gpus"][0]["launch_latency_ns"] is None


@pytest.mark.parametrize(
    ("percent", "expected"), [(29, "host_bound"), (31, "mixed"), (59, "mixed"), (61, "gpu_bound")]
)
def test_thresholds(ridge, tmp_path, percent, expected):
    program = Program()
    program.kernels = [Kernel("k", 100 * US * i, (100 * i + percent) * US) for i in range(200)]
    assert timeline_of(ridge, program, tmp_path)["classification"] == expected


def compiles(program):
    for number in range(8):
        program.work(300 * MS)
        program.launch(f"compiled_{number}", 400 * US)


def allocates_once(program):
    program.call("hipMalloc", 900 * MS)


def initializes(program):
    loop(lambda p: (p.launch("fill", 2 * US), p.work(20 * MS)), 60, program)


@pytest.mark.parametrize(
    ("before", "between", "behind", "reason"),
    [
        (initializes, sound, sound, "start_up"),
        (sound, compiles, sound, "first_launch"),
        (sound, allocates_once, sound, "one_off"),
        (sound, sound, initializes, "wind_down"),
    ],
)
def test_what_happens_once_is_no_alarm(ridge, tmp_path, before, between, behind, reason):
    program = Program()
    for phase in before, between:
        phase(program)
        loop(sound, 50, program).synchronize()
    behind(program)
    timeline = timeline_of(ridge, program, tmp_path)
    assert timeline["gpu_busy_percent"] < 10
    assert timeline["steady_kernel_percent"] > 99
    assert timeline["classification"] == "gpu_bound"
    assert timeline["gpus"][0]["gaps"][0]["set_aside"] == reason


def pausing(*iterations):
    program = Program()
    for count in iterations:
        loop(sound, count, program).synchronize()
        program.work(100 * MS)
    return program


@pytest.mark.parametrize("steps", [3, 4, 5])
def test_a_pause_that_recurs_counts(ridge, tmp_path, steps):
    timeline = timeline_of(ridge, pausing(*[10] * steps), tmp_path)
    assert (timeline["classification"], timeline["findings"][0]["rule"]) == ("host_bound", "host")
    assert f"{steps - 1} gaps of 100 ms" in timeline["findings"][0]["evidence"]


@pytest.mark.parametrize(
    ("iterations", "one_offs"), [((20, 20), 1), ((5, 40, 7, 20), 3), ((5, 3, 20, 20), 1)]
)
def test_a_pause_out_of_step_is_a_one_off(ridge, tmp_path, iterations, one_offs):
    (gpu,) = timeline_of(ridge, pausing(*iterations), tmp_path)["gpus"]
    assert [gap["set_aside"] for gap in gpu["gaps"]].count("one_off") == one_offs


def test_copies_within_the_gpu_are_not_blamed_on_the_host(ridge, tmp_path):
    table = loop(after(lambda p: p.copy(400 * US))).write(tmp_path) / "out_memory_copy_trace.csv"
    within = {"Direction": "MEMORY_COPY_DEVICE_TO_DEVICE", "Source_Agent_Id": "Agent 1"}
    write_table(table, [row | within for row in read_rows(table)])
    timeline = ridge.workload(tmp_path)["timeline"]
    assert timeline["classification"] == "mixed"
    assert [finding["rule"] for finding in timeline["findings"]] == ["device_copies"]


def test_a_graph_is_not_told_to_become_one(ridge, tmp_path):
    def replay(program):
        program.call("hipGraphLaunch", 10 * US)
        for _ in range(50):
            program.work(4 * US)
            call = len(program.calls) - 1
            program.kernels.append(Kernel("node", program.now, program.now + US, call=call))

    (finding,) = timeline_of(ridge, loop(replay, 10), tmp_path)["findings"]
    assert (finding["rule"], finding["call"]) == ("graphs", "hipGraphLaunch")
    assert "490 gaps of 3 us" in finding["evidence"]


@pytest.mark.parametrize(
    "recorded",
    [
        lambda calls: calls[:6],
        lambda calls: [call._replace(name="ncclAllReduce") for call in calls],
    ],
    ids=["cut short", "of a library alone"],
)
def test_calls_that_are_missing_are_not_the_hosts_own_code(ridge, tmp_path, recorded):
    program = loop(after(prepares))
    program.calls = recorded(program.calls)
    timeline = timeline_of(ridge, program, tmp_path)
    assert [finding["rule"] for finding in timeline["findings"]] == ["untraced"]


def test_a_long_launch_bound_phase_is_not_start_up(ridge, tmp_path):
    program = loop(lambda p: (tiny(p), p.work(40 * US)), 400)
    loop(lambda p: p.launch("gemm", 3 * MS), 4, program)
    assert timeline_of(ridge, program, tmp_path)["classification"] == "mixed"


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (loop(after(prepares), 10), "too_few_launches"),
        (loop(tiny, 1), "too_few_launches"),
        (loop(sound, 2), "gpu_bound"),
    ],
)
def test_a_handful_of_dispatches_is_never_host_bound(ridge, tmp_path, program, expected):
    timeline = timeline_of(ridge, program, tmp_path)
    assert (timeline["classification"], timeline["findings"]) == (expected, [])


def test_a_trace_of_some_kernels_only_is_not_host_bound(ridge, tmp_path):
    table = loop(sound).write(tmp_path) / "out_kernel_trace.csv"
    write_table(table, [row for row in read_rows(table) if row["Kernel_Name"] == "relu"])
    timeline = ridge.workload(tmp_path)["timeline"]
    assert timeline["classification"] == "incomplete"
    assert "only 50% of the dispatches" in timeline["evidence"]


def test_copies_that_outweigh_a_short_run_are_mentioned(ridge, tmp_path):
    program = Program()
    program.copy(8 * MS)
    program.launch("add", 2 * MS)
    (finding,) = timeline_of(ridge, program, tmp_path)["findings"]
    assert finding["evidence"] == "Copies take 80% of the whole span, and kernels 20%."


def test_the_busiest_rank_is_judged(ridge, tmp_path):
    loop(tiny).write(tmp_path / "rank_0")
    loop(sound).write(tmp_path / "rank_1")
    timeline = ridge.workload(tmp_path)["timeline"]
    assert [gpu["rank"] for gpu in timeline["gpus"]] == [0, 1]
    assert (timeline["busiest"], timeline["classification"]) == (1, "gpu_bound")
    assert timeline["calls"] == [{"name": "hipLaunchKernel", "calls": 300, "total_ns": 1200 * US}]
    assert "The idlest is GPU 1 of rank 0, at 25.2%" in ridge.ok("analyze", "-p", tmp_path)


def test_collectives_count_as_lost_unless_they_are_hidden(ridge, tmp_path):
    def rank(gemm_us, all_reduce_from_us):
        program = Program()
        for start in range(0, 50 * MS, MS):
            program.kernels += [
                Kernel("gemm", start, start + gemm_us * US),
                Kernel(
                    "ncclDevKernel_AllReduce", start + all_reduce_from_us * US, start + MS, 1, 2
                ),
            ]
        return program

    exposed = timeline_of(ridge, rank(200, 100), tmp_path / "job/rank_0")
    assert (exposed["classification"], exposed["gpu_busy_percent"]) == ("communication_bound", 100)
    assert exposed["steady_kernel_percent"] == approx(20, abs=0.2)
    assert [finding["rule"] for finding in exposed["findings"]] == ["collectives"]
    hidden = timeline_of(ridge, rank(950, 100), tmp_path / "job/rank_1")
    assert (hidden["classification"], hidden["findings"]) == ("gpu_bound", [])
    assert ridge.workload(tmp_path / "job")["timeline"]["busiest"] == 1


@pytest.mark.parametrize("with_counters", [False, True])
def test_the_classification_heads_the_first_screen(ridge, tmp_path, with_counters):
    program = loop(tiny)
    program.write(tmp_path)
    if with_counters:
        program.write_counters(tmp_path, waves=[1] * 100)
    screen = ridge.ok("analyze", "-p", tmp_path)
    assert re.search(
        r"HOST-BOUND.*25% of 397 us.*Launch less often.*at most 4\.0x.*tiny +100", screen, re.DOTALL
    )
    assert len(screen.splitlines()) <= 45
    assert max(map(len, screen.splitlines())) <= 100
    assert ("ridge profile -n more --set verdict" in screen) != with_counters
    assert "undecided" not in screen.lower()


def test_traces_compare_by_time(ridge, tmp_path):
    for name, ns in ("before", 800 * US), ("after", 400 * US):
        loop(lambda p, ns=ns: p.launch("gemm", ns)).write(tmp_path / name)
    text = ridge.ok("compare", tmp_path / "before", tmp_path / "after", "--output-format", "json")
    (pair,) = json.loads(text)["pairs"]
    assert (pair["speedup"], pair["outcome"]) == (approx(2), "faster")
