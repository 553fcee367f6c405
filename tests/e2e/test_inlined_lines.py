"""A sample in inlined code belongs to the innermost line, which is shown with its caller."""

from synthetic import write_table


def lines_of(ridge, path, *arguments):
    (kernel,) = ridge.workload(path, *arguments)["pc_samples"]["kernels"]
    return [(line["source"], line["inlined_at"]) for line in kernel["lines"]]


def write_samples(folder, sources):
    sample = {"Dispatch_Id": 1, "Correlation_Id": 1, "Instruction": "s_nop 0"}
    rows = [sample | {"Instruction_Comment": source} for source in sources]
    write_table(folder / "1_pc_sampling_host_trap.csv", rows)
    return folder


def test_two_lines_of_one_inlined_function_stay_apart(ridge, shared):
    case = shared / "cases/inlined-lines"
    lines = ridge.ok("analyze", "-p", case, "-b", "21").split("21.2")[1]
    for number in (3, 9):
        assert f"inner.h:{number}, inlined at outer.hip:40" in lines
        assert (f"/src/inner.h:{number}", ["/src/outer.hip:40"]) in lines_of(ridge, case)


def test_every_frame_survives_conversion_in_the_order_of_the_program(ridge, tmp_path):
    sources = ["/a.h:3 -> /b.h:7 -> /k.hip:40", "/k.hip:12", "/a.h:3 -> /k.hip:9"]
    run, copy = write_samples(tmp_path / "run", sources), tmp_path / "copy"
    ridge.ok("analyze", "-p", run, "--output-format", "workload", "-o", copy)
    for path in (run, copy):
        assert lines_of(ridge, path, "--pc-sampling-sorting-type", "offset") == [
            ("/a.h:3", ["/k.hip:9"]),
            ("/k.hip:12", []),
            ("/a.h:3", ["/b.h:7", "/k.hip:40"]),
        ]


def test_anonymous_frames_have_no_folders(ridge, tmp_path):
    write_samples(tmp_path, ["/home/me/a.h:3 -> /home/me/k.hip:9"])
    assert lines_of(ridge, tmp_path, "--anonymize") == [("a.h:3", ["k.hip:9"])]
