"""The memory chart and the roofline, in the terminal and as SVG."""

import math
import re
from xml.etree import ElementTree

import pytest
from support import REPOSITORY
from synthetic import dispatch, write_table, write_workload

SVG = "{http://www.w3.org/2000/svg}"

# In 100 us: 2,048 MFLOP of BF16, and 102.4 MB through HBM, 256 MB through L2, 512 MB through L1.
GEMM = {
    "SQ_INSTS_VALU_MFMA_MOPS_BF16": 4_000_000,
    "FETCH_SIZE": 75_000,
    "WRITE_SIZE": 25_000,
    "TCC_READ_sum": 1_500_000,
    "TCC_WRITE_sum": 1_000_000,
    "TCC_ATOMIC_sum": 0,
    "TCP_TOTAL_CACHE_ACCESSES_sum": 8_000_000,
    "SQ_WAVES": 1000,
}
COPY = {**GEMM, "SQ_INSTS_VALU_MFMA_MOPS_BF16": 0}
GEMM_GFLOPS = 512 * 4_000_000 / 100_000
GEMM_INTENSITY = {"HBM": 20, "Infinity Cache": 20, "L2": 8, "L1": 4}

ROOFS = {"device": 0, "HBMBw": 4096, "L2Bw": 20480, "MFMAF16Flops": 900e3, "MFMABF16Flops": 1024e3}


def with_roofs(folder, dispatches, roofs=(ROOFS,)):
    write_table(folder / "roofline.csv", list(roofs))
    return write_workload(folder, dispatches)


@pytest.fixture
def gemm(tmp_path):
    return with_roofs(tmp_path / "gemm", [dispatch("gemm", **GEMM)])


def section(text, heading, next_heading=r"\d"):
    return re.search(rf"^{heading}.*?(?=^{next_heading}|\Z)", text, re.M | re.S).group()


def chart(ridge, workload, *arguments, columns=132):
    text = ridge.ok("analyze", "-p", workload, "-b", 3, *arguments, env={"COLUMNS": str(columns)})
    return section(text, r"3\.1 Memory Chart", "Kernel")


def roofline(ridge, workload, *arguments, columns=100):
    text = ridge.ok("analyze", "-p", workload, "-b", 4, *arguments, env={"COLUMNS": str(columns)})
    return section(text, "4 Roofline")


def box(text, title):
    """What a box of the chart holds, with single spaces."""
    lines = text.splitlines()
    top = next(i for i, line in enumerate(lines) if f"┌ {title} " in line)
    left = lines[top].index(f"┌ {title} ")
    right = lines[top].index("┐", left)
    bottom = next(i for i in range(top, len(lines)) if lines[i][left] == "└")
    return " ".join(" ".join(line[left + 1 : right] for line in lines[top + 1 : bottom]).split())


def table_rows(text, name):
    """The cells of each row of a table that starts with `name`."""
    rows = (re.split(r"\s{2,}", line.strip()) for line in text.splitlines())
    return [row[1:] for row in rows if row[0] == name]


class Picture:
    """An SVG, whose pixels are turned into values by its own tick labels."""

    def __init__(self, ridge, workload, *arguments):
        text = ridge.ok("analyze", "-p", workload, *arguments, "--output-format", "svg")
        self.root = ElementTree.fromstring(text)
        self.texts = [element.text for element in self.root.iter(f"{SVG}text")]

    def of_class(self, name):
        return [e for e in self.root.iter() if name in e.get("class", "").split()]

    def scale(self, axis, baseline=0):
        powers = {" k": "e-6", " M": "e-3", " G": "", " T": "e3", " P": "e6", ",": ""}
        ticks = [
            (
                float(tick.get(axis)) - baseline,
                math.log10(float(re.sub(" .|,", lambda match: powers[match[0]], tick.text))),
            )
            for tick in self.of_class(f"{axis}-tick")
        ]
        (first, low), *_, (last, high) = ticks
        return lambda pixel: 10 ** (low + (high - low) * (float(pixel) - first) / (last - first))

    def value_at(self, x, y):
        return self.scale("x")(x), self.scale("y", baseline=4)(y)

    def points(self):
        """Tooltips, and where their markers lie."""
        return [
            (path.findtext(f"{SVG}title"), re.findall(r"[-\d.]+", path.get("transform")))
            for kernel in self.of_class("kernel")
            for path in kernel.iterfind(f"{SVG}path[@transform]")
        ]


@pytest.mark.parametrize("columns", [40, 41, 57, 79, 80, 100, 132, 300])
@pytest.mark.parametrize("normalization", ["per_kernel", "per_second"])
def test_pictures_fit_the_page(ridge, gemm, columns, normalization):
    for draw in (chart, roofline):
        lines = draw(ridge, gemm, "-n", normalization, columns=columns).splitlines()
        assert len(lines) > 20
        assert max(map(len, lines)) <= columns


@pytest.mark.parametrize("columns", [40, 80, 132])
@pytest.mark.parametrize("name", ["vcopy-mi100", "gemm-bf16-mi325x", "vcopy-mi350"])
def test_chart_holds_every_value_of_its_table(ridge, workloads, name, columns):
    text = chart(ridge, workloads / name, "-k", 0, "--decimal", 3, columns=columns)
    assert "3.1." not in text, "a row has no place in the chart"
    assert max(map(len, text.splitlines())) <= columns
    for row in ridge.kernel(workloads / name, "-b", 3, "-k", 0)["metrics"]:
        if row["value"] is not None:
            assert f"{row['value']:,.3f}" in text, row["key"]


@pytest.mark.parametrize("columns", [40, 80, 132])
def test_chart_puts_values_in_their_boxes(ridge, tmp_path, columns):
    counters = {**GEMM, "TCC_HIT_sum": 300, "TCC_MISS_sum": 100, "SQ_INSTS_SALU": 12_345}
    workload = write_workload(tmp_path, [dispatch(**counters)] * 2)
    text = chart(ridge, workload, columns=columns)
    for reading in ("Reads 1,500,000", "Writes 1,000,000", "Atomics 0", "Hits 75 %"):
        assert reading in box(text, "L2 (requests/dispatch)")
    assert "SALU 12,345" in box(text, "Issue (instructions/dispatch)")
    assert "SGPRs 32 registers" in box(text, "Dispatch")
    assert "Hits not collected" in box(text, "Scalar cache")


def test_chart_states_its_normalization(ridge, tmp_path):
    workload = write_workload(tmp_path, [dispatch(**{**GEMM, "TCC_ATOMIC_sum": 3})])
    l2 = box(chart(ridge, workload, "-n", "per_wave"), "L2 (requests/wave)")
    assert "Reads 1,500 " in l2
    assert "Atomics 0.0030" in l2


def test_chart_marks_impossible_values(ridge, tmp_path):
    passed_on = {"READ": 9_000_000, "WRITE": 0, "ATOMIC_WITH_RET": 0, "ATOMIC_WITHOUT_RET": 0}
    counters = {f"TCP_TCC_{kind}_REQ_sum": count for kind, count in passed_on.items()}
    workload = write_workload(tmp_path, [dispatch(**GEMM, **counters)])
    assert "Hits undefined!" in box(chart(ridge, workload), "Vector L1")


@pytest.mark.parametrize("arguments", [("-b", "3.1.41"), ("-b", 3, "--cols", 0, 1)])
def test_rows_and_columns_stay_a_table(ridge, gemm, arguments):
    text = ridge.ok("analyze", "-p", gemm, *arguments)
    assert table_rows(text, "3.1.41")[0][:2] == ["L2 Rd", "1,500,000"]
    assert "┌" not in text


def test_coordinates_are_work_over_bytes_and_time(ridge, gemm):
    text = roofline(ridge, gemm)
    assert table_rows(text, "Matrix BF16") == [
        ["20.5 TFLOP/s", "1.02 PFLOP/s", "measured", "2.0%", "50x", "1.31 PFLOP/s"],
        [*map(str, GEMM_INTENSITY.values()), "FLOP/byte"],
    ]
    assert table_rows(text, "HBM") == [
        ["1.02 TB/s", "4.10 TB/s", "measured", "25.0%", "4x", "5.32 TB/s"]
    ]
    # 304 CUs, each with 64 bytes a cycle at 2.1 GHz.
    assert table_rows(text, "L1")[0][:4] == ["5.12 TB/s", "40.9 TB/s", "data sheet", "12.5%"]


@pytest.mark.parametrize("columns", [40, 100])
def test_terminal_points_lie_at_their_intensities(ridge, gemm, columns):
    lines = roofline(ridge, gemm, columns=columns).splitlines()
    axis = next(i for i, line in enumerate(lines) if "┬" in line)
    first, *_, last = (i for i, character in enumerate(lines[axis]) if character == "┬")
    low, *_, high = (math.log10(float(t.replace(",", ""))) for t in lines[axis + 1].split())
    (points,) = (line for line in lines if "●" in line)
    for label, level in (("HBM,IC", "HBM"), ("L2", "L2"), ("L1", "L1")):
        (column,) = (line.index(f"└ {label}") for line in lines if f"└ {label}" in line)
        share = (math.log10(GEMM_INTENSITY[level]) - low) / (high - low)
        # The ticks are rounded to columns too.
        assert column == pytest.approx(first + share * (last - first), abs=1.5)
        assert points[column] == "●"


def test_a_copy_shows_bandwidths_and_no_plot(ridge, tmp_path):
    workload = with_roofs(tmp_path, [dispatch("copy", **COPY)])
    text = roofline(ridge, workload)
    assert table_rows(text, "L2") == [
        ["2.56 TB/s", "20.5 TB/s", "measured", "12.5%", "8x", "34.4 TB/s"]
    ]
    assert "judge it by its bandwidths" in text
    assert "┬" not in text

    picture = Picture(ridge, workload)
    assert {"copy", "no point", "2.56 TB/s", "12.5%"} <= set(picture.texts)
    assert not picture.of_class("frame")


def test_integer_work_leads_only_where_it_is_the_job(ridge, tmp_path):
    def text_of(**counters):
        return roofline(ridge, write_workload(tmp_path, [dispatch(**{**COPY, **counters})]))

    assert "judge it by its bandwidths" in text_of(SQ_INSTS_VALU_INT32=10**6)
    assert "judge it by its bandwidths" not in text_of(SQ_INSTS_VALU_INT32=10**8)
    # BF16 is at 1.6% of its roof, INT32 at 7.8%, and INT8 at 3.9%.
    assert text_of(**GEMM, SQ_INSTS_VALU_INT32=10**7).startswith("4 Roofline of Matrix BF16")
    assert text_of(**GEMM, SQ_INSTS_VALU_MFMA_MOPS_I8=2e7).startswith("4 Roofline of Matrix INT8")


def test_a_chip_without_an_infinity_cache_shows_none(ridge):
    text = roofline(ridge, REPOSITORY / "examples/workloads/vcopy")
    assert table_rows(text, "HBM")[0][1:3] == ["3.35 TB/s", "data sheet"]
    assert "Infinity" not in text


def test_nvidias_roofs_have_nvidias_word_for_the_lds(ridge):
    path = REPOSITORY / "examples/softmax/recordings/v2"
    for text in roofline(ridge, path), ridge.ok("analyze", "-p", path, "--output-format", "svg"):
        assert "Shared memory" in text
        assert "LDS" not in text
    for word in "shared", "LDS":
        (level,) = ridge.workload(path, "-b", "roof", "-m", word)["roofs"]["levels"]
        assert level["name"] == "Shared memory"


def test_a_kernel_without_times_says_so(ridge, tmp_path):
    workload = with_roofs(tmp_path, [dispatch(ns=0, **GEMM)])
    assert roofline(ridge, workload).split("\n")[1].strip().startswith("It has no times")
    assert not Picture(ridge, workload).points()


def test_bounded_bytes_give_a_range_and_no_point(ridge, tmp_path):
    counters = {name: count for name, count in GEMM.items() if not name.startswith("TCP")}
    workload = write_workload(tmp_path, [dispatch(**counters)], gpu_arch="gfx950")
    text = " ".join(roofline(ridge, workload).split())
    # On gfx950, FETCH_SIZE may be half of what was read.
    assert "HBM is known only to lie between 1.02 TB/s and 1.79 TB/s" in text
    assert "└ HBM" not in text


@pytest.mark.parametrize(("arch", "encoding"), [("gfx942", "FNUZ"), ("gfx950", "OCP")])
def test_fp8_names_its_encoding(ridge, tmp_path, arch, encoding):
    one = dispatch(**COPY, SQ_INSTS_VALU_MFMA_MOPS_F8=10**6)
    workload = write_workload(tmp_path, [one], gpu_arch=arch)
    text = roofline(ridge, workload) + "\n".join(Picture(ridge, workload).texts)
    assert set(re.findall(r"FP8 (\w+)", text)) == {encoding}


def test_types_and_levels_are_chosen(ridge, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # -R also writes a page.
    workload = with_roofs(tmp_path, [dispatch(**GEMM, SQ_INSTS_VALU_MFMA_MOPS_F16=10**6)])
    chosen = ("-R", "FP16", "-m", "L2")
    text = roofline(ridge, workload, *chosen)
    assert table_rows(text, "Matrix FP16")[1] == ["2", "FLOP/byte"]
    assert not re.search("BF16|HBM|L1", text)
    ((tooltip, _),) = Picture(ridge, workload, *chosen).points()
    assert "Matrix FP16 at L2: 2 FLOP/byte, 5.12 TFLOP/s" in tooltip


def test_device_chooses_the_roofs(ridge, tmp_path):
    roofs = [ROOFS, {**ROOFS, "device": 1, "HBMBw": 3200}]
    workload = with_roofs(tmp_path, [dispatch(**GEMM)], roofs)
    assert table_rows(roofline(ridge, workload, "--device", 1), "HBM")[0][3] == "32.0%"


def test_svg_obeys_kernel_and_dispatch_filters(ridge, tmp_path):
    dispatches = [dispatch("a", ns, **GEMM) for ns in (100_000, 400_000)] + [dispatch("b", **GEMM)]
    workload = with_roofs(tmp_path, dispatches)

    def rates(*arguments):
        points = Picture(ridge, workload, "-m", "HBM", *arguments).points()
        return sorted((tip[0], re.search(r"byte, (\S+) T", tip)[1]) for tip, _ in points)

    assert rates() == [("a", "8.19"), ("b", "20.5")]
    assert rates("-k", 1) == [("b", "20.5")]
    assert rates("-d", 1) == [("a", "5.12")]
    assert rates("-k", 0, "--group-by", "dispatch") == [("a", "20.5"), ("a", "5.12")]


def test_svg_points_lie_at_their_coordinates(ridge, gemm):
    picture = Picture(ridge, gemm)
    found = {re.search("at (.+?):", tip)[1]: picture.value_at(*at) for tip, at in picture.points()}
    assert found == {
        level: pytest.approx((intensity, GEMM_GFLOPS), rel=0.005)
        for level, intensity in GEMM_INTENSITY.items()
    }


def test_svg_roofs_lie_at_their_values_and_show_their_source(ridge, gemm):
    picture = Picture(ridge, gemm, "-m", "HBM", "L1")
    hbm, l1, bf16 = picture.of_class("roof")[:3]
    for end in "12":
        for line, bandwidth in ((hbm, ROOFS["HBMBw"]), (l1, 304 * 64 * 2.1)):
            intensity, rate = picture.value_at(line.get(f"x{end}"), line.get(f"y{end}"))
            assert rate / intensity == pytest.approx(bandwidth, rel=0.005)
        _, rate = picture.value_at(bf16.get(f"x{end}"), bf16.get(f"y{end}"))
        assert rate == pytest.approx(ROOFS["MFMABF16Flops"], rel=0.005)
    assert [line in picture.of_class("sheet") for line in (hbm, l1, bf16)] == [False, True, False]


def test_svg_shows_ten_kernels_unless_asked_for_more(ridge, tmp_path):
    workload = with_roofs(tmp_path, [dispatch(f"k{i}", 100_000 + i, **GEMM) for i in range(40)])
    picture = Picture(ridge, workload)
    assert len(picture.of_class("kernel")) == 10
    assert any(text.startswith("30 more are left out") for text in picture.texts)
    picture = Picture(ridge, workload, "--max-stat-num", 40)
    assert (len(picture.of_class("kernel")), len(picture.of_class("name"))) == (40, 30)


def test_svg_stacks_workloads(ridge, gemm):
    picture = Picture(ridge, gemm, "-p", REPOSITORY / "examples/workloads/vcopy")
    first, second = (
        [float(text.get("y")) for text in workload.iterfind(f"{SVG}text")]
        for workload in picture.of_class("workload")
    )
    assert max(first) < min(second)
    assert max(second) < float(picture.root.get("height"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (b"</title><script>&amp;']]>", "</title><script>&amp;']]>"),
        (b"a\x1b[2J\x01\xff\xed\xa0\x80", r"a\x1b[2J\x01\xff\xed\xa0\x80"),
        ("é\ufffe\uffff\u202e".encode(), r"é\ufffe\uffff\u202e"),
    ],
)
def test_svg_is_well_formed_for_any_name(ridge, tmp_path, name, shown):
    workload = with_roofs(tmp_path / "<a&b>", [dispatch("NAME", **GEMM)])
    table = workload / "pmc_perf.csv"
    table.write_bytes(table.read_bytes().replace(b"NAME", name))
    picture = Picture(ridge, workload)
    assert {tooltip.split("\n")[0] for tooltip, _ in picture.points()} == {shown}
    assert "Roofline of <a&b>" in picture.texts


def test_anonymizing_leaves_the_labels_of_the_chart(ridge):
    path = REPOSITORY / "examples/workloads/vcopy"
    assert "Load/Store" in ridge.ok("analyze", "-p", path, "-b", "3", "--anonymize")
