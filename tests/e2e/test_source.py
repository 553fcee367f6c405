"""Loops, causes, exposed cycles and their changes, in synthetic traces that can be done by hand."""

import json
import random
import re
import struct
import subprocess

import pytest
from support import REPOSITORY, kernel_source, source_report
from thread_traces import Wave, copy_kernel, copy_wave, write_trace

MFMA = "v_mfma_f32_32x32x8_f16 v[0:15], v[16:17], v[18:19], v[0:15]"


def code_of(texts, file="k.hip"):
    """Gives each instruction one word and its own line, from 1."""
    return [(4 * i, text, f"{file}:{i + 1}") for i, text in enumerate(texts)]


def straight_trace(folder, texts, cycles=4, file="k.hip"):
    """One wave runs each instruction once."""
    steps = [(i, 0, 0, cycles) for i in range(len(texts))]
    return write_trace(folder, 1, "k", code_of(texts, file), [Wave(0, 1, steps)])


def branch(mnemonic, source, target):
    return f"{mnemonic} {(target - source - 1) % 65536}"


def parts(kernel):
    return {(p["state"], p["kind"]): p["cycles"] for p in kernel["account"]["parts"]}


def causes(kernel, wait):
    return {one["instruction"] for one in kernel["instructions"][wait]["waits_for"]}


def test_a_wait_is_charged_to_its_load(ridge, tmp_path):
    kernel = kernel_source(ridge, write_trace(tmp_path, 1, "k", copy_kernel(), [copy_wave()]))
    life = 20 + 4 + 3 * (8 + 400 + 8) + 4
    load, wait = kernel["instructions"][1:3]
    assert (load["percent"], wait["percent"]) == pytest.approx((2400 / life, 120_000 / life))
    assert (load["caused_percent"], wait["caused_percent"]) == pytest.approx((122_400 / life, 0))
    assert kernel["lines"][0]["line"] == 2
    (loop,) = kernel["loops"]
    assert (loop["first"], loop["last"], loop["iterations"], kernel["hot_loop"]) == (1, 3, 3, 0)
    assert re.search(
        r"s_waitcnt vmcnt\(0\) .* global_load_dword on line 2", ridge.ok("source", "-p", tmp_path)
    )


def test_a_wait_is_exposed_only_while_no_other_wave_works(ridge, tmp_path):
    code = code_of(["global_load_dword v1, v[0:1], off", "s_waitcnt vmcnt(0)", MFMA, "s_endpgm"])
    waiting = Wave(0, 1, [(0, 0, 0, 4), (1, 0, 96, 96), (3, 0, 0, 4)], [(1, 0)])
    # The second instruction issues once the first has run for its 32 cycles.
    working = Wave(0, 1, [(2, 0, 0, 4), (2, 0, 28, 32), (3, 0, 0, 28)], begin=1010, slot=1)
    kernel = kernel_source(ridge, write_trace(tmp_path, 1, "k", code, [waiting, working]))
    assert parts(kernel) == {
        ("busy", "load"): 4,
        ("busy", "matrix"): 64,
        ("idle", "load"): 96 - 64,
        ("idle", "end"): 4,
    }


def test_the_launch_and_the_gaps_between_waves_are_no_instructions(ridge, tmp_path):
    steps = [(0, 30, 0, 4), (1, 0, 0, 6)]
    waves = [Wave(0, 1, steps), Wave(0, 1, steps, begin=1100, slot=1)]
    kernel = kernel_source(
        ridge, write_trace(tmp_path, 1, "k", code_of(["v_mov_b32 v0, 0", "s_endpgm"]), waves)
    )
    assert parts(kernel) == {("empty", "other"): 120, ("busy", "integer"): 8, ("idle", "end"): 12}


def test_a_counter_leaves_the_youngest_accesses_outstanding(ridge, tmp_path):
    load = "global_load_dword v1, v[0:1], off"
    texts = [load, load, "ds_read_b32 v2, v3", load, "s_waitcnt vmcnt(1)"]
    texts += ["s_waitcnt vmcnt(0) lgkmcnt(0)", "s_waitcnt vmcnt(0)", "s_endpgm"]
    kernel = kernel_source(ridge, straight_trace(tmp_path, texts))
    assert [causes(kernel, wait) for wait in (4, 5, 6)] == [{0, 1}, {2, 3}, set()]


def test_a_wait_at_the_top_of_a_loop_is_for_the_last_rounds_load(ridge, tmp_path):
    texts = ["s_waitcnt vmcnt(0)", "global_load_dword v1, v[0:1], off"]
    texts += [branch("s_cbranch_scc1", 2, 0), "s_endpgm"]
    assert causes(kernel_source(ridge, straight_trace(tmp_path, texts)), 0) == {1}


@pytest.mark.parametrize("seed", range(10))
def test_nested_loops_are_found_as_they_were_written(ridge, tmp_path, seed):
    draw = random.Random(seed)
    texts, loops = [], set()

    def write(depth):
        for _ in range(draw.randint(1, 3)):
            first = len(texts)
            texts.append("v_mov_b32 v0, 0")
            form = draw.choice(["do", "while", "if", "plain"]) if depth < 4 else "plain"
            if form == "plain":
                continue
            texts.append("s_nop 0")
            write(depth + (form != "if") if len(texts) < 200 else 4)
            if form != "if":
                mnemonic = "s_cbranch_scc1" if form == "do" else "s_branch"
                texts.append(branch(mnemonic, len(texts), first))
                loops.add((first, len(texts) - 1))
            if form != "do":
                texts[first + 1] = branch("s_cbranch_execz", first + 1, len(texts))

    write(0)
    kernel = kernel_source(ridge, straight_trace(tmp_path, [*texts, "s_endpgm"]))
    depths = {(a, b): sum(c <= a and b <= d for c, d in loops) for a, b in loops}
    assert {(one["first"], one["last"]): one["depth"] for one in kernel["loops"]} == depths


def test_loops_nested_too_deeply_are_refused(ridge, tmp_path):
    texts = ["s_nop 0"] * 65 + [branch("s_cbranch_scc1", 65 + i, 64 - i) for i in range(65)]
    straight_trace(tmp_path, [*texts, "s_endpgm"])
    assert "more than 64 deep" in ridge.fails(3, "source", "-p", tmp_path)


@pytest.mark.parametrize("arch", ["gfx908", "gfx90a", "gfx942", "gfx950"])
def test_each_matrix_instruction_runs_as_long_as_llvm_schedules_it(ridge, tmp_path, arch):
    def llvm(tool, flag, text):
        command = [tool, "-mtriple=amdgcn" if "mca" in tool else "-triple=amdgcn", flag]
        run = subprocess.run(
            [*command, f"-mcpu={arch}"], input=text, capture_output=True, text=True, check=False
        )
        return run.stdout

    to_accumulators = 0x8000 * (arch == "gfx908")
    words = [(0xD380_0000 | op << 16 | to_accumulators, 0x402_6120) for op in range(0x2D, 0x80)]
    encoded = "\n".join(str(list(struct.pack("<II", *pair))) for pair in words)
    # The time of these depends on their operands' formats, which llvm-mca does not look at.
    texts = re.findall(r"v_s?mfma(?!.*f8f6f4).*", llvm("llvm-mc-22", "-disassemble", encoded))
    report = llvm("llvm-mca-22", "-iterations=1", "\n".join(texts))
    passes = re.findall(r"^ \d+ +\d+ +([\d.]+) .*mfma", report, re.MULTILINE)
    assert len(passes) == len(texts) >= 20

    steps = [(i, 100, 0, 4) for i in range(len(texts) + 1)]
    write_trace(tmp_path, 1, "k", code_of([*texts, "s_endpgm"]), [Wave(0, 1, steps)])
    (tmp_path / "host").mkdir()
    (tmp_path / f"host/1_{arch}_code_object_id_3.out").touch()
    kernel = kernel_source(ridge, tmp_path)
    # Each has its own run, and what the one before left of the 100 idle cycles.
    span = kernel["account"]["span_cycles"]
    exposed = [one["exposed_percent"] * span / 100 for one in kernel["instructions"]]
    runs = [exposed[0]]
    for cycles in exposed[1:-1]:
        runs.append(cycles - (104 - runs[-1]))
    assert runs == pytest.approx([4 * float(count) for count in passes])


@pytest.mark.parametrize(
    ("text", "kind", "width"),
    [
        ("global_load_dwordx4 v[0:3], v[0:1], off", "load", 16),
        ("global_load_b96 v[0:2], v0, s[0:1]", "load", 12),
        ("buffer_load_ushort v0, v1, s[0:3], 0 offen", "load", 2),
        ("flat_store_byte v[0:1], v2", "store", 1),
        ("global_atomic_pk_add_bf16 v[0:1], v2, off", "atomic", 4),
        ("global_atomic_add_f64 v[0:1], v[2:3], off", "atomic", 8),
        ("buffer_store_dword v0, off, s[0:3], 0 offset:4", "scratch", 4),
        ("ds_read2st64_b64 v[0:3], v4 offset1:1", "lds_read", 16),
        ("ds_read_b64_tr_b16 v[0:1], v2", "lds_read", 8),
        ("ds_write2_b32 v0, v1, v2 offset1:1", "lds_write", 8),
        ("ds_add_f32 v0, v1", "lds_atomic", 4),
        ("ds_bpermute_b32 v0, v1, v2", "shuffle", None),
        ("s_load_dwordx8 s[0:7], s[4:5], 0x0", "scalar_load", 32),
        ("v_fma_f64 v[0:1], v[0:1], v[0:1], v[0:1]", "fp64", None),
        ("v_div_scale_f32 v0, vcc, v1, v1, v2", "special", None),
        ("v_pk_fma_f32 v[0:1], v[0:1], v[0:1], v[0:1]", "float", None),
    ],
)
def test_instructions_have_their_kind_and_width(ridge, tmp_path, text, kind, width):
    one = kernel_source(ridge, straight_trace(tmp_path, [text, "s_endpgm"]))["instructions"][0]
    assert (one["kind"], one["bytes"]) == (kind, width)


def test_time_in_the_vendors_headers_goes_to_the_line_that_calls_them(ridge, tmp_path):
    stack = "/opt/rocm/include/hip/amd_detail/math.h:9 -> k.hip:3 -> k.hip:40"
    code = [(0, "v_exp_f32 v0, v0", stack), (4, "s_endpgm", "k.hip:41")]
    write_trace(tmp_path, 1, "k", code, [Wave(0, 1, [(0, 0, 0, 16), (1, 0, 0, 4)])])
    kernel = kernel_source(ridge, tmp_path)
    assert [(one["file"], one["line"], one["percent"]) for one in kernel["lines"]] == [
        ("k.hip", 3, 80),
        ("k.hip", 41, 20),
    ]
    assert [frame["line"] for frame in kernel["instructions"][0]["frames"]] == [9, 3, 40]


@pytest.mark.parametrize(
    ("second", "its_line", "named"),
    [
        ("v_mov_b32 v1, v0", 3, "k.hip"),
        ("v_rcp_f32 v1, v0", 3, "tile.h"),
        ("v_mov_b32 v1, v0", 4, "tile.h"),
    ],
)
def test_a_wrapper_of_one_instruction_stands_for_its_call(ridge, tmp_path, second, its_line, named):
    code = [
        (0, "v_exp_f32 v0, v0", "tile.h:3 -> k.hip:40"),
        (4, second, f"tile.h:{its_line} -> k.hip:40"),
    ]
    write_trace(tmp_path, 1, "k", code, [Wave(0, 1, [(0, 0, 0, 16), (1, 0, 0, 4)])])
    assert {one["file"] for one in kernel_source(ridge, tmp_path)["lines"]} == {named}


def test_long_code_merges_like_instructions_and_all_lists_each(ridge, tmp_path):
    texts = ["ds_read_b64 v[0:1], v2", "v_add_f32 v0, v0, v1"] * 50 + ["s_endpgm"]
    code = [(4 * i, text, "") for i, text in enumerate(texts)]
    write_trace(tmp_path, 1, "k", code, [Wave(0, 1, [(i, 0, 0, 4) for i in range(101)])])
    assert re.search(r"49\.5% .* 50x  ds_read_b64", ridge.ok("source", "-p", tmp_path))
    listed = ridge.ok("source", "-p", tmp_path, "--all").split("All instructions")[1]
    assert listed.count("ds_read_b64") == 50


def test_a_lines_costliest_instruction_is_of_its_costliest_mnemonic(ridge, tmp_path):
    texts = ["v_exp_f32 v0, v0", "v_exp_f32 v1, v1", "s_endpgm"]
    code = [(4 * i, text, "k.hip:1") for i, text in enumerate(texts)]
    write_trace(tmp_path, 1, "k", code, [Wave(0, 1, [(0, 0, 0, 16), (1, 0, 0, 20), (2, 0, 0, 24)])])
    assert kernel_source(ridge, tmp_path)["lines"][0]["costliest_instruction"] == 1


def test_instructions_that_never_ran_are_only_in_the_whole_listing(ridge, tmp_path):
    code = code_of([branch("s_cbranch_scc1", 0, 2), "v_exp_f32 v0, v0", "s_endpgm"], "")
    write_trace(tmp_path, 1, "k", code, [Wave(0, 1, [(0, 0, 0, 4), (2, 0, 0, 4)])])
    assert "v_exp_f32" not in ridge.ok("source", "-p", tmp_path).split("Costliest")[0]
    assert "v_exp_f32" in ridge.ok("source", "-p", tmp_path, "--all").split("All instructions")[1]


def traced_with_source(folder, lines, name="k.hip"):
    """Each line has its text, one instruction, and that instruction's cycles."""
    code = code_of([instruction for _, instruction, _ in lines], f"/home/me/{name}")
    steps = [(i, 0, 0, cycles) for i, (_, _, cycles) in enumerate(lines)]
    trace = write_trace(folder, 1, "k", code, [Wave(0, 1, steps)])
    (trace / "source_0_k.hip").write_text("".join(f"{text}\n" for text, _, _ in lines))
    tree = {"/": {"home": {"me": {name: "source_0_k.hip"}}}}
    (trace / "snapshots.json").write_text(json.dumps(tree))
    return folder


READ = ("x = tile[i];", "ds_read_b32 v0, v1")
DIVIDE = ("y = x / d;", "v_rcp_f32 v0, v0", 40)
END = ("}", "s_endpgm", 4)


@pytest.mark.parametrize("columns", [80, 100, 160])
def test_each_width_has_the_line_its_text_and_what_it_waits_for(ridge, tmp_path, columns):
    load = ("values = tl.load(matrix + rows * side + column)", "global_load_dword v1, v[0:1], off")
    use = ("tl.store(norms + column, tl.sum(values * values))", "s_waitcnt vmcnt(0) lgkmcnt(0)")
    trace = traced_with_source(tmp_path, [(*load, 8), (*use, 400), END], "c" * 52 + ".py")
    text = ridge.ok("source", "-p", trace, env={"COLUMNS": str(columns)})
    assert max(map(len, text.splitlines())) <= columns
    assert re.search(r"c…:2  tl\.store.*\n?.*s_waitcnt.* global_load_dword on line 1", text)


def test_compare_matches_lines_that_moved_by_their_text(ridge, tmp_path):
    before = traced_with_source(tmp_path / "a", [(*READ, 200), DIVIDE, END])
    added = ("i = swizzle(i);", "v_xor_b32 v1, v1, v2", 12)
    after = traced_with_source(tmp_path / "b", [added, (*READ, 20), DIVIDE, END])
    (pair,) = json.loads(ridge.ok("compare", before, after, "--output-format", "json"))["pairs"]
    assert [one["after"] - one["before"] for one in pair["source"]["lines"]] == pytest.approx(
        [-180, 12, 0, 0]
    )
    anonymous = ridge.ok("analyze", "-p", before, "-p", after, "--anonymize")
    assert re.search(r"k\.hip:2 +200 +20 +-180$", anonymous, re.MULTILINE)
    text = ridge.ok("compare", before, after)
    assert re.search(r"k\.hip:2 +200 +20 +-180  x = tile\[i\];", text)
    assert re.search(r"k\.hip:1 \(new\) +0 +12 +\+12  i = swizzle", text)
    assert re.search(r"LDS reads +200 +20 +-180", text)
    assert "x / d" not in text
    assert "only if a wave does as much work as before" in text


@pytest.mark.parametrize("command", ["source", "analyze"])
@pytest.mark.parametrize("form", ["text", "json"])
def test_anonymize_leaves_out_the_source_and_its_folder(ridge, tmp_path, command, form):
    trace = traced_with_source(tmp_path, [(*READ, 200), END])
    arguments = (command, "-p", trace, *(["--output-format", form] if form == "json" else []))
    assert "tile[i]" in ridge.ok(*arguments) or (command, form) == ("analyze", "json")
    anonymous = ridge.ok(*arguments, "--anonymize")
    assert "tile[i]" not in anonymous
    assert "/home/me" not in anonymous
    assert "--source-dir" not in anonymous


def test_source_text_cannot_steer_the_terminal(ridge, tmp_path):
    trace = traced_with_source(tmp_path, [("a\x1b[2Jb", READ[1], 200), END])
    assert "\x1b" not in ridge.ok("source", "-p", trace)
    assert source_report(ridge, trace)["kernels"][0]["lines"][0]["text"] == "a\x1b[2Jb"


def test_a_workload_without_instructions_says_how_to_get_them(ridge):
    message = ridge.fails(3, "source", "-p", REPOSITORY / "examples/workloads/vcopy")
    assert "has no instructions. ridge profile records them" in message
