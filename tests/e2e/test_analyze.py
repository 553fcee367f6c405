"""The options and outputs of `ridge analyze` and `ridge explain`, on synthetic workloads."""

import csv
import io
import json
import random
import re
import shutil

import pytest
from pytest import approx
from support import REPOSITORY, metric, notes, value
from synthetic import dispatch, write_passes, write_table, write_workload

GEMM = "void blas::gemm<float, 4>(float const*, float*)"


def numbered(name, number, ns, instructions, **columns):
    """At 2 GHz on each of 8 XCDs."""
    counters = {"SQ_WAVES": 100, "SQ_INSTS_LDS": instructions, "GRBM_GUI_ACTIVE": 16 * ns}
    lds = {"SQ_LDS_IDX_ACTIVE": 3 * instructions, "SQ_LDS_BANK_CONFLICT": instructions}
    return dispatch(name, ns, Dispatch_ID=number, **counters, **lds, **columns)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    dispatches = [
        numbered("copy", 10, 50_000, 1),
        numbered(GEMM, 11, 100_000, 2000),
        numbered(GEMM, 12, 300_000, 4000, GPU_ID=1, Workgroup_Size=512),
        numbered("copy_back", 15, 30_000, 8, GPU_ID=1),
    ]
    return write_workload(tmp_path_factory.mktemp("app"), dispatches)


@pytest.fixture
def analyze(ridge, folder):
    return lambda *arguments, **options: ridge.ok("analyze", "-p", folder, *arguments, **options)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def cells(text, start):
    """The cells of the line of a table that starts thus."""
    (line,) = [line.strip() for line in text.splitlines() if line.strip().startswith(start)]
    return re.split(r"\s{2,}", line)


def test_kernels_are_ranked_by_total_time(ridge, folder):
    kernels = ridge.workload(folder)["kernels"]
    assert [kernel["name"] for kernel in kernels] == [GEMM, "copy", "copy_back"]
    assert [k["percent_of_time"] for k in kernels] == approx([n / 4.8 for n in (400, 50, 30)])


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["-k", "0"], {11, 12}),
        (["-k", "1", "2"], {10, 15}),
        (["-k", "copy"], {10}),
        (["-k", "cop"], {10, 15}),
        (["-k", "*_back"], {15}),
        (["-k", GEMM], {11, 12}),
        (["-d", "12"], {12}),
        (["-d", "10", "15"], {10, 15}),
        (["-d", "11-14"], {11, 12}),
        (["-d", ">11"], {12, 15}),
        (["-d", "> 11"], {12, 15}),
        (["-d", "<11"], {10}),
        (["--gpu-id", "1"], {12, 15}),
        (["-k", "gemm", "--gpu-id", "0"], {11}),
        (["-k", "0", "-d", "10-11"], {11}),
    ],
)
def test_filters_select_dispatches(ridge, folder, options, ids):
    kernels = ridge.workload(folder, "--group-by", "dispatch", "-b", "7", *options)["kernels"]
    assert {kernel["dispatch_id"] for kernel in kernels} == ids


@pytest.mark.parametrize(
    ("selector", "blocks"),
    [
        ("12", {"12"}),
        ("lds", {"12"}),
        ("2,12", {"2", "12"}),
        ("TCP", {"16"}),
        ("TCC", {"17", "18"}),
    ],
)
def test_blocks_are_selected_by_id_alias_or_unit(ridge, folder, selector, blocks):
    metrics = ridge.kernel(folder, "-b", selector)["metrics"]
    assert {m["id"].split(".")[0] for m in metrics} == blocks


@pytest.mark.parametrize("selector", ["12.1.3", "lds.conflict_share", "lds.conflict_s*"])
def test_one_metric_is_selected_by_id_or_key(ridge, folder, selector):
    (only,) = ridge.kernel(folder, "-b", selector)["metrics"]
    assert (only["id"], only["value"]) == ("12.1.3", approx(100 / 3))


@pytest.mark.parametrize(
    ("unit", "divisor"),
    [("per_kernel", 2), ("per_wave", 200), ("per_cycle", 800_000), ("per_second", 400e-6)],
)
def test_normalisation_divides_counts_and_nothing_else(ridge, folder, unit, divisor):
    kernel = ridge.kernel(folder, "-n", unit)
    assert value(kernel, "lds.instructions") == approx((2000 + 4000) / divisor)
    assert value(kernel, "lds.conflict_share") == approx(100 / 3)
    assert value(kernel, "gpu.duration") == 200_000


@pytest.mark.parametrize(("unit", "ns"), [("ns", 1), ("us", 1e3), ("ms", 1e6), ("s", 1e9)])
def test_time_unit_scales_times(analyze, unit, ns):
    assert float(analyze("-k", "0", "--value", "gpu.duration", "-t", unit)) == approx(200_000 / ns)
    assert float(analyze("-k", "0", "--value", "lds.instructions", "-t", unit)) == 3000


def test_a_launch_property_that_varies_is_a_range(ridge, folder):
    size = metric(ridge.kernel(folder), "launch.workgroup_size")
    assert (size["value"], size["min"], size["max"]) == (None, 256, 512)


@pytest.mark.parametrize("group", ["shape", "gpu", "dispatch"])
def test_grouping_splits_a_kernel(ridge, folder, group):
    kernels = ridge.workload(folder, "-k", "gemm", "--group-by", group)["kernels"]
    assert sorted(value(kernel, "lds.instructions") for kernel in kernels) == [2000, 4000]


def test_imbalance_between_gpus_is_the_slowest_over_the_mean(ridge, folder):
    imbalance = ridge.kernel(folder)["imbalance"]["gpus"]
    assert (imbalance["slowest"], imbalance["ratio"]) == ("GPU 1", 300 / 200)


def test_tables_take_their_decimals_and_columns_from_options(analyze):
    text = analyze("-k", "0", "-b", "12.1.3", "--decimal", "4", "--cols", "0", "1")
    assert cells(text, "12.1.3") == ["12.1.3", "Bank Conflict Rate", f"{100 / 3:.4f}"]
    assert "busy cycles" in analyze("-b", "12.1.3", "--include-cols", "Description")


def test_listings(ridge, analyze):
    assert "copy" not in analyze("-b", "12", "--max-stat-num", "1")
    listing = analyze("--list-stats")
    assert GEMM in listing
    assert cells(listing, "15")[1:] == ["copy_back", "1", "1048576", "256", "30,000"]
    for flag in "--list-metrics", "--list-available-metrics":
        assert cells(analyze(flag), "12.1.3")[2] == "lds.conflict_share"
    assert "lds" in ridge.ok("analyze", "--list-blocks", "gfx90a")
    assert "gfx942" in ridge.ok("analyze", "--verify-deps")
    assert analyze("--cli") == analyze()


@pytest.mark.parametrize(
    ("model", "arch"),
    [("MI300X", "gfx942"), ("mi250x", "gfx90a"), ("MI355", "gfx950"), ("H100", "sm_90")],
)
def test_a_model_stands_for_its_architecture(ridge, model, arch):
    for command in [
        "--list-metrics",
        "explain wave.count --arch",
        "profile --dry-run -b lds --arch",
    ]:
        assert ridge.ok(*command.split(), model) == ridge.ok(*command.split(), arch)


def test_a_model_whose_architecture_is_not_known_is_not_guessed(ridge):
    assert "gfx1201 or gfx1200" in ridge.fails(2, "--list-metrics", "RX 9060")
    assert "none of the architectures: " in ridge.fails(2, "--list-metrics", "MI999")


def test_a_list_of_metrics_is_not_taken_to_be_written_to_a_file(ridge, tmp_path):
    assert "> " in ridge.fails(2, "analyze", "--list-metrics", "MI300X", "-o", tmp_path / "m.csv")


def test_corrected_specifications_change_the_peaks(ridge, folder):
    kernel = ridge.kernel(folder, "--specs-correction", "max_sclk:2000,cu_per_gpu:300")
    assert metric(kernel, "lds.bandwidth")["peak"] == approx(128 * 300 * 2.0)


def test_roofline_types_and_levels_can_be_chosen(ridge, tmp_path):
    counters = {"SQ_INSTS_VALU_MFMA_MOPS_BF16": 10**6, "SQ_INSTS_VALU_MFMA_MOPS_F8": 3 * 10**6}
    write_workload(tmp_path, [dispatch(**counters)])
    workload = ridge.workload(tmp_path, "--roofline-data-type", "FP8", "--mem-level", "L2")
    (point,) = workload["kernels"][0]["roofline"]["work"]
    assert (point["type"], point["rate"]) == ("Matrix FP8 FNUZ", approx(512 * 3e6 / 100_000))
    assert [(r["name"], r["measured"]) for r in workload["roofs"]["levels"]] == [("L2", False)]


def test_a_measured_roof_that_a_kernel_passes_is_doubted(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(ns=500, SQ_INSTS_VALU_MFMA_MOPS_BF16=10**6)])
    write_table(tmp_path / "roofline.csv", [{"HBMBw": 4000, "MFMABF16Flops": 800_000}])
    kernel = ridge.kernel(tmp_path)
    (point,) = kernel["roofline"]["work"]
    assert point["percent_of_roof"] == approx(100 * 512 * 10**6 / 500 / 800_000)
    assert "above_roof" in notes(kernel)


def test_csv_has_the_numbers_of_the_json(ridge, folder, analyze):
    rows = csv_rows(analyze("--output-format", "csv", "--group-by", "dispatch"))
    kernels = ridge.workload(folder, "--group-by", "dispatch")["kernels"]
    from_csv = {(int(r["dispatch_id"]), r["id"]): float(r["value"]) for r in rows if r["value"]}
    assert from_csv[12, "12.2.0"] == 4000
    assert from_csv == {
        (kernel["dispatch_id"], m["id"]): m["value"]
        for kernel in kernels
        for m in kernel["metrics"]
        if m["value"] is not None
    }


@pytest.mark.parametrize("format", ["txt", "csv", "json"])
def test_output_goes_to_a_named_file(analyze, tmp_path, format):
    options = ["-b", "12.1.3", "--output-format", format]
    assert analyze(*options, "--output-name", "report", cwd=tmp_path) == ""
    assert (tmp_path / f"report.{format}").read_text() == analyze(*options)


def test_an_absent_value_has_its_reason(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(SQ_LDS_IDX_ACTIVE=0, SQ_LDS_BANK_CONFLICT=0, SQ_WAVES="?")])
    kernel = ridge.kernel(tmp_path)
    reasons = {
        "lds.conflict_share": "undefined",
        "l2.hit_rate": "not collected",
        "wave.count": "damaged",
        "lds.conflict_cycles": None,
    }
    assert {key: metric(kernel, key)["missing"] for key in reasons} == reasons


def test_an_impossible_percentage_is_kept_and_flagged(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(SQ_LDS_IDX_ACTIVE=10, SQ_LDS_BANK_CONFLICT=15)])
    kernel = ridge.kernel(tmp_path, "-b", "lds.conflict_share")
    assert value(kernel, "lds.conflict_share") == 150
    assert "lds.conflict_share" in notes(kernel)["impossible_values"]


@pytest.mark.parametrize("multiplexed", [False, True])
def test_a_value_does_not_depend_on_what_else_is_selected(ridge, tmp_path, multiplexed):
    rng = random.Random(3)
    sets = [
        ["SQ_WAVES", "SQ_INSTS_LDS"],
        ["GRBM_GUI_ACTIVE", "SQ_BUSY_CU_CYCLES", "TCC_HIT_sum"],
        ["GRBM_GUI_ACTIVE", "SQ_LDS_IDX_ACTIVE", "SQ_WAVES"],
        ["SQ_LDS_BANK_CONFLICT", "TCC_MISS_sum", "SQ_INSTS_VALU_MFMA_MOPS_BF16"],
    ]
    passes = [
        [
            dispatch(ns=rng.randrange(10**5, 10**6), **{c: rng.randrange(1, 10**6) for c in names})
            for _ in range(4)
        ]
        for names in sets
    ]
    write_passes(tmp_path, [[d for one in passes for d in one]] if multiplexed else passes)
    whole = ridge.kernel(tmp_path)
    known = {m["key"]: m for m in whole["metrics"] if m["value"] is not None}
    assert len(known) > 20
    for key, expected in known.items():
        alone = ridge.kernel(tmp_path, "-b", key)
        assert alone["duration_ns"] == whole["duration_ns"]
        for field in "value", "min", "median", "max":
            assert metric(alone, key)[field] == expected[field], key


@pytest.mark.parametrize("odd_count", [7, 2**33, ""], ids=["small", "wide", "absent"])
@pytest.mark.parametrize(("first", "last"), [(0, 199), (31, 150), (170, 199)])
def test_a_verdict_sums_just_the_selected_dispatches(ridge, tmp_path, odd_count, first, last):
    """What no table shows is summed in other ways, which depend on the values and the filter."""
    rng = random.Random(5)
    rows = [numbered("ab"[i % 2], i, 10**6, rng.randrange(10**7, 10**8)) for i in range(200)]
    rows[140]["SQ_LDS_IDX_ACTIVE"] = odd_count
    write_workload(tmp_path, rows)
    for kernel in ridge.workload(tmp_path, "-b", "0", "-d", f"{first}-{last}")["kernels"]:
        own = [row for row in rows[first : last + 1] if row["Kernel_Name"] == kernel["name"]]
        counts = [row["SQ_LDS_IDX_ACTIVE"] for row in own if row["SQ_LDS_IDX_ACTIVE"]]
        lds = kernel["verdict"]["units"]["lds"]
        # Each of 304 CUs has 2 million cycles.
        assert lds == approx(100 * sum(counts) / len(counts) / (304 * 2e6), rel=1e-12)


@pytest.mark.parametrize(
    ("status", "options", "mention"),
    [
        (2, ["-b", "99"], "99"),
        (2, ["-b", "2.1.99"], "2.1.99"),
        (2, ["-b", "lds.conflict"], "lds.conflict_share"),
        (2, ["-k", "3"], "0 to 2"),
        (2, ["-k", "absent"], "copy_back"),
        (2, ["-d", "13"], "dispatch"),
        (2, ["-d", "x"], "x"),
        (2, ["--gpu-id", "7"], "7"),
        (2, ["-n", "per_week"], "per_wave"),
        (2, ["-t", "weeks"], "weeks"),
        (2, ["--cols", "99"], "99"),
        (2, ["-R", "FP3"], "FP3"),
        (2, ["--specs-correction", "colour:red"], "colour"),
        (2, ["--specs-correction", "max_sclk:fast"], "max_sclk"),
        (2, ["--value", "wave.count"], "-k"),
        (2, ["--save-dfs", "out"], "--output-format csv"),
        (2, ["--config-dir", "mine"], "--catalog"),
        (3, ["-k", "0", "--value", "l2.hits"], "TCC_HIT"),
        (3, ["-p", "no/such/folder"], "no/such/folder"),
    ],
)
def test_failures_have_their_status_and_say_what_to_change(ridge, folder, status, options, mention):
    assert mention in ridge.fails(status, "analyze", "-p", folder, *options)


def test_input_is_left_as_it_was(ridge, folder, tmp_path):
    def state():
        return {f: (f.stat().st_mtime_ns, f.read_bytes()) for f in copy.iterdir()}

    copy = shutil.copytree(folder, tmp_path / "copy")
    before = state()
    for options in [], ["--all"], ["--output-format", "csv"]:
        ridge.ok("analyze", "-p", ".", *options, cwd=copy)
    ridge.fails(2, "analyze", "-p", copy, "-o", copy / "pmc_perf.csv")
    ridge.fails(2, "analyze", "-p", copy, "--output-format", "workload", "-o", copy, "--overwrite")
    assert state() == before


@pytest.mark.parametrize("name", ["lds.conflict_share", "12.1.3", "Bank Conflict Rate"])
def test_explain_shows_the_formula_and_what_went_in(ridge, folder, name):
    assert "SQ_LDS_BANK_CONFLICT" in ridge.ok("explain", name, "--arch", "gfx942")
    text = ridge.ok("explain", name, "-p", folder, "-k", "gemm")
    assert f"{100 / 3:.2f} %" in text
    assert cells(text, "SQ_LDS_IDX_ACTIVE")[1:] == [f"{3 * 3000:,}", "pmc_perf.csv"]


def test_explain_suggests_a_key(ridge):
    assert "lds.conflict_share" in ridge.fails(2, "explain", "lds.conflict_sh")


@pytest.mark.parametrize(
    "names",
    [
        {GEMM: "gemm<float,4>"},
        {"copy(double*, int) [clone .kd]": "copy"},
        {"void (anonymous namespace)::scan<int>(int*)": "scan<int>"},
        {"_Z4copyPdi": "copy"},
        {"add(int*)": "add", "add(float*)": "add~2"},
    ],
)
def test_short_names_are_readable_and_distinct(ridge, tmp_path, names):
    dispatches = [dispatch(name, 9000 - at, SQ_WAVES=1) for at, name in enumerate(names)]
    kernels = ridge.workload(write_workload(tmp_path, dispatches), "-b", "7")["kernels"]
    assert [kernel["short_name"] for kernel in kernels] == list(names.values())


@pytest.mark.parametrize(
    "name", ["k\x1b[2J\x07\x9b", "=SUM(1,2)", "@k", "+k", 'a"b,c\nd', "{0} %s", "k" * 20_000]
)
def test_any_kernel_name_stays_text(ridge, tmp_path, name):
    write_workload(tmp_path, [dispatch(name, SQ_WAVES=5)])
    assert ridge.kernel(tmp_path)["name"] == name
    for options in [], ["-b", "0", "7"], ["--list-stats"]:
        text = ridge.ok("analyze", "-p", tmp_path, *options)
        assert text.replace("\n", "").isprintable()
    options = ["-b", "wave.count", "--output-format", "csv"]
    (row,) = csv_rows(ridge.ok("analyze", "-p", tmp_path, *options))
    assert row["value"] == "5"
    assert row["kernel"].isprintable()
    assert row["kernel"][0] not in "=+-@"


@pytest.mark.parametrize("width", [80, 120])
def test_first_screen_and_memory_chart_fit_the_terminal(analyze, width):
    for options in [], ["-k", "0", "-b", "3"]:
        text = analyze(*options, env={"COLUMNS": str(width)})
        assert max(map(len, text.splitlines())) <= width


def user_catalog(folder, formula):
    mine = {"name": "Mine", "unit": "cycles", "about": "Cycles per wave.", "formula": formula}
    table = {"id": 1, "title": "My table", "rows": ["my.cycles"]}
    panel = {"id": 40, "alias": "mine", "title": "My block", "tables": [table]}
    file = folder / "mine.yaml"
    file.write_text(json.dumps({"metrics": {"my.cycles": mine}, "panels": [panel]}))
    return file


def test_a_users_metrics_and_panels_come_from_a_file(ridge, folder, tmp_path):
    file = user_catalog(tmp_path, "lds.active_cycles / SQ_WAVES")
    (mine,) = ridge.kernel(folder, "--catalog", file, "-b", "mine")["metrics"]
    assert (mine["id"], mine["value"]) == ("40.1.0", 3 * 6000 / 200)


@pytest.mark.parametrize("formula", ["1 +", "no.such_metric", "my.cycles + 1"])
def test_a_users_faulty_formula_is_refused_by_name(ridge, folder, tmp_path, formula):
    file = user_catalog(tmp_path, formula)
    assert "my.cycles" in ridge.fails(3, "analyze", "-p", folder, "--catalog", file)


def test_the_example_copy_reads_its_known_bytes(ridge):
    kernel = ridge.kernel(REPOSITORY / "examples/workloads/vcopy")
    doubles = 33_554_432
    assert value(kernel, "memory.read_bytes") == approx(8 * doubles, rel=0.02)
    assert value(kernel, "wave.count") == doubles / 32
    assert kernel["verdict"]["limit"] == "memory"
