"""The softmax example, on which the manual shows how to tune a kernel."""

import re

from support import REPOSITORY

SOFTMAX = REPOSITORY / "examples/softmax"


def test_the_code_is_quoted_from_the_examples():
    sources = "".join(path.read_text() for path in SOFTMAX.glob("*.cpp"))
    page = (REPOSITORY / "docs/tune-a-kernel.md").read_text()
    quotes = re.findall(r"^```cpp\n(.*?)^```$", page, re.M | re.S)
    assert quotes
    for quote in quotes:
        assert quote in sources


def test_coalescing_keeps_to_its_bound_in_a_kernel_that_reads_its_data_again(ridge):
    before, after = (ridge.kernel(SOFTMAX / "recordings" / name) for name in ("v1", "v2"))
    step = before["verdict"]["findings"][0]
    assert step["rule"] == "memory.strided_access"
    assert [place["line"] for place in step["where"]] == [14, 13, 11]
    assert before["duration_ns"]["median"] / after["duration_ns"]["median"] < step["max_speedup"]


def test_an_nvidia_report_has_none_of_amds_words(ridge):
    """Block 1 lists columns of sysinfo.csv, and the roofline keeps the names of its roofs."""
    blocks = ["0", "2", "3", "7", "10", "11", "12", "16", "17"]
    text = ridge.ok("analyze", "-p", SOFTMAX / "recordings/v2", "-b", *blocks, "-n", "per_wave")
    assert "Warps per Active SM" in text
    amd = r"\b(CUs?|LDS|MFMA|VALU|VMEM|VGPRs|vL1D|Fabric|[Ww]ave\w*|[Ww]orkgroups?|work-items)\b"
    assert re.findall(amd, text) == []
