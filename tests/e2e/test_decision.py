"""ridge compare's --check, --expect and --fail-if-slower."""

import pytest
from comparing import Runs, compare, conflicts, decide, dispatches


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


@pytest.fixture
def tuned(runs):
    """Twice as fast, with conflicts down from 80% to 4%."""
    return runs(dispatches(**conflicts(80)), dispatches(ns=50_000, **conflicts(4)))


def test_without_a_question_there_is_no_decision(ridge, runs):
    for after in (dispatches(ns=900_000), dispatches("other")):
        assert compare(ridge, *runs(dispatches(), after))["decision"] is None


@pytest.mark.parametrize(
    ("expectations", "answer"),
    [
        (["lds.conflict_share<5"], "accept"),
        (["lds.conflict_share<4"], "reject"),
        (["lds.conflict_share<=4", "lds.conflict_share >= 4"], "accept"),
        (["lds.conflict_share>4"], "reject"),
        (["lds.conflict_share < before.lds.conflict_share / 10"], "accept"),
        (["SQ_LDS_BANK_CONFLICT < min(9e9, 8e9, 1e6)"], "reject"),
        (["speedup>1.9"], "accept"),
        (["speedup>2.1"], "reject"),
        (["speedup>=1.999"], "inconclusive"),
        (["speedup>1.999 and speedup<2.001"], "inconclusive"),
        (["l2.hit_rate<5"], "inconclusive"),
        (["l2.hit_rate<5", "speedup>1"], "inconclusive"),
        (["l2.hit_rate<5", "speedup<1"], "reject"),
    ],
)
def test_expectations(ridge, tuned, expectations, answer):
    flags = [word for expectation in expectations for word in ("--expect", expectation)]
    assert expectations[0] in decide(ridge, answer, *tuned, *flags)


def test_an_impossible_value_proves_nothing(ridge, runs):
    paths = runs(dispatches(), dispatches(**conflicts(300)))
    assert "impossible" in decide(ridge, "inconclusive", *paths, "--expect", "lds.conflict_share>5")


def test_a_speedup_from_one_dispatch_proves_nothing(ridge, runs):
    paths = runs(dispatches(count=1), dispatches(count=1, ns=1000))
    assert "too few" in decide(ridge, "inconclusive", *paths, "--expect", "speedup>2")


def test_an_expectation_covers_every_kernel_unless_one_is_chosen(ridge, runs):
    rest = dispatches("rest", **conflicts(50))
    paths = runs(dispatches(**conflicts(80)) + rest, dispatches(**conflicts(1)) + rest)
    expect = ["--expect", "lds.conflict_share<5"]
    assert "fails for rest" in decide(ridge, "reject", *paths, *expect)
    decide(ridge, "accept", *paths, *expect, "-k", "kernel")
    decide(ridge, "accept", *paths, *expect, "--pair", "kernel=kernel")


@pytest.mark.parametrize(
    ("after", "answer"),
    [
        (dispatches(ns=50_000), "accept"),
        (dispatches(ns=103_500), "accept"),
        (dispatches(ns=106_500), "reject"),
        (dispatches(ns=105_000), "inconclusive"),
        (dispatches(spread=0.3), "inconclusive"),
        (dispatches(count=2), "inconclusive"),
        (dispatches() + dispatches("new"), "reject"),
        (dispatches() + dispatches("tiny", ns=101, count=1), "accept"),
    ],
)
def test_gate(ridge, runs, after, answer):
    decide(ridge, answer, *runs(dispatches(), after), "--fail-if-slower", 5)


@pytest.mark.parametrize("flags", [["--fail-if-slower", 5], ["--expect", "speedup>0.9"]])
def test_a_kernel_that_is_gone_is_not_passed_for_the_others(ridge, runs, flags):
    paths = runs(dispatches() + dispatches("gone"), dispatches())
    assert "less than before" in decide(ridge, "inconclusive", *paths, *flags)
    assert "The run after lacks gone" in ridge.ok("compare", *paths)
    assert "only in the run before" in decide(ridge, "inconclusive", *paths, *flags, "-k", "gone")
    decide(ridge, "accept", *paths, *flags, "-k", "kernel")


def test_one_slower_shape_fails_the_gate(ridge, runs):
    def shapes(small, large):
        return dispatches(ns=small, Grid_Size=1024) + dispatches(ns=large, Grid_Size=8192)

    paths = runs(shapes(1e5, 9e5), shapes(1.2e5, 3e5))
    assert "grid 1024" in decide(ridge, "reject", *paths, "--fail-if-slower", 5)


def test_a_minor_kernel_is_named_but_judged_only_if_chosen(ridge, runs):
    paths = runs(dispatches() + dispatches("tiny", 400), dispatches() + dispatches("tiny", 800))
    assert "too small to count: tiny" in decide(ridge, "accept", *paths, "--fail-if-slower", 5)
    decide(ridge, "reject", *paths, "--fail-if-slower", 5, "-k", "tiny")


def test_many_small_kernels_are_not_all_minor(ridge, runs):
    def many(ns):
        return [one for i in range(200) for one in dispatches(f"k{i}", ns, count=5)]

    decide(ridge, "reject", *runs(many(1e5), many(2e5)), "--fail-if-slower", 5)


@pytest.mark.parametrize(
    "flags", [["--fail-if-slower", 5], ["--expect", "speedup>0"], ["--check", "true"]]
)
def test_nothing_paired_does_not_pass(ridge, runs, flags):
    decide(ridge, "inconclusive", *runs(dispatches("a"), dispatches("b")), *flags)


def test_a_failed_check_rejects_a_faster_kernel(ridge, tuned):
    decide(ridge, "accept", *tuned, "--check", "true", "--expect", "speedup>1")
    reasons = decide(ridge, "reject", *tuned, "--check", "exit 7", "--expect", "speedup>1")
    assert "status 7" in reasons


def test_a_malformed_hypothesis_is_refused_before_the_check_runs(ridge, tuned, tmp_path):
    ridge.fails(2, "compare", *tuned, "--check", f"touch {tmp_path}/ran", "--expect", "bad<<")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("hypothesis", "advice"),
    [
        ("l2.hit_rate > 90%", "leave out '%'"),
        ("(speedup > 1.1x) and 1 < 2", "leave out 'x'"),
        ("memory.bandwidth > 2 GB/s", "leave out 'GB/s'"),
        ("gpu.duration<5us", "convert 5 us to the metric's own unit"),
        ("l2.hit_rate > 90 AND speedup > 1", "expected an operator"),
        ("l2.hit_rate = 90", "expected an operator (or and <= >= == "),
    ],
)
def test_a_malformed_hypothesis_is_told_what_to_write(ridge, tuned, hypothesis, advice):
    assert advice in ridge.fails(2, "compare", *tuned, "--expect", hypothesis)


def test_the_check_runs_first_and_speaks_on_stderr(ridge, tuned, tmp_path):
    check = "echo $((6 * 7)) passed && cp -r new made"
    arguments = ["old", "made", "--check", check, "--output-format", "json"]
    result = ridge.run("compare", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "42 passed\n")
    assert result.stdout.startswith('{"schema":1,')


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--expect", "lds.conflict_share"], "takes a comparison"),
        (["--expect", "1<2"], "takes a comparison"),
        (["--expect", "lds.conflict_share<"], "expected a number or a name at the end"),
        (["--expect", "1<speedup<1.5"], "joined by"),
        (["--expect", "lds.conflicts<5"], "lds.conflicts_per_access"),
        (["--expect", "lds<5"], "one value"),
        (["--expect", "@grid<5"], "only metrics"),
        (["--fail-if-slower", "nan"], "percentage"),
        (["--tolerance=-1"], "percentage"),
        (["--check", " "], "needs a command"),
        (["--pair", "kernel"], "BEFORE=AFTER"),
        (["--pair", "kernel=absent"], "no kernel matches"),
        (["-b", "99"], "no block"),
        (["-b", "2.1.99"], "no block"),
    ],
)
def test_misuse(ridge, tuned, flags, message):
    assert message in ridge.fails(2, "compare", *tuned, *flags)


def test_an_unreadable_workload(ridge, tuned, tmp_path):
    arguments = [tuned[0], tmp_path / "absent", "--fail-if-slower", 5]
    assert "absent" in ridge.fails(3, "compare", *arguments)


def test_real_repeat_runs_pass_the_gate(ridge, workloads):
    paths = workloads / "gemm-bf16-mi325x", workloads / "gemm-bf16-swizzled-mi325x"
    decide(ridge, "accept", *paths, "--fail-if-slower", 5)
    decide(ridge, "accept", *paths, "--fail-if-slower", 3, "-k", "micro_tk")
