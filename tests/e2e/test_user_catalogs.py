"""All that a --catalog file says is either used or refused."""

import pytest
from support import REPOSITORY, value

EXAMPLE = REPOSITORY / "examples/workloads/synthetic-before"
METRIC = "metrics:\n  team.%s: {name: N, unit: waves, formula: %s}\n"
FINDING = "rules:\n  - {name: team.step, remedy: Do it., %s}\n"


@pytest.fixture
def catalog(tmp_path):
    def write(text):
        (tmp_path / "team.yaml").write_text(text)
        return "--catalog", tmp_path / "team.yaml"

    return write


def rules_of(kernel):
    return [finding["rule"] for finding in kernel["verdict"]["findings"]]


def test_every_document_is_read(ridge, catalog):
    documents = [
        METRIC % ("seven", 7),
        "# Nothing here.\n",
        METRIC % ("twice", "2 * team.seven"),
        FINDING % "when: team.twice == 14",
    ]
    kernel = ridge.kernel(EXAMPLE, "-b", "team.twice", *catalog("---\n".join(documents) + "---\n"))
    assert value(kernel, "team.twice") == 14
    assert "team.step" in rules_of(kernel)


def test_the_case_of_two_documents(ridge, shared):
    file = shared / "cases/yaml-two-documents/team.yaml"
    assert "team.ragged_rows" in rules_of(ridge.kernel(EXAMPLE, "--catalog", file))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (METRIC % ("a", 1) + "---\n" + METRIC % ("a", 2), "team.a exists already"),
        (METRIC % ("a", 1) + METRIC % ("b", 2), "'metrics' is given twice"),
        ("terms: {}\n---\nrule: []\n", "rule: unknown field"),
        ("terms: {}\n---\nterms: [\n", "line 4"),
        (METRIC % ("a", "1, wording: {nvida: {name: M}}"), "no family nvida"),
        (METRIC % ("a", '{cdna: 1, "rdna, cdna": 2}'), "is repeated"),
        (FINDING % "when: 1, evidence: {nvida: Seen.}", "no family nvida"),
        (FINDING % "when: 1, evidence: {nvidia: Seen.}", "written for nvidia, but not for gfx942"),
        ("panels: [{id: 40, title: T, role: roofline}]", "block 4 has that role already"),
        (FINDING % "when: 1, title: T", "title: is only for a verdict"),
        (FINDING % "when: 1, keeps: 50", "keeps: needs saves or relieves"),
        (FINDING % "when: 1, limit: lds, title: T", "remedy: is only for a finding"),
        (FINDING % "when: $wave_sise > 0", "no fact $wave_sise"),
        ("terms: {lds.conflict_share: 0}", "both a term and a metric"),
        ("terms: {load.lds: 0}", "name of a built-in value"),
    ],
)
def test_what_would_have_no_effect_is_refused(ridge, catalog, text, cause):
    assert cause in ridge.fails(3, "analyze", "-p", EXAMPLE, *catalog(text))


def test_texts_are_shown_as_written_for_the_nearest_family(ridge, catalog):
    flags = catalog("""
metrics:
  team.a: {name: {amd: Waves, cdna3: MI300 waves, nvidia: Warps}, unit: waves, formula: 1}
  team.b: {name: Waves, wording: {nvidia: {name: Warps}}, unit: waves, formula: 1}
  team.c: {name: Waves per CU, unit: waves, formula: {"gfx9, nvidia": 1}}
""")

    def rows(workload):
        metrics = ridge.kernel(workload, "-b", "team.*", *flags)["metrics"]
        return [(row["name"], row["unit"]) for row in metrics if row["key"].startswith("team.")]

    assert rows(EXAMPLE) == [(name, "waves") for name in ("MI300 waves", "Waves", "Waves per CU")]
    h100 = REPOSITORY / "examples/workloads/vcopy"
    assert rows(h100) == [(name, "warps") for name in ("Warps", "Warps", "Waves per CU")]


def test_a_fact_of_another_chip_is_only_unknown(ridge, catalog):
    flags = catalog(FINDING % "when: $infinity_cache_gbps_per_channel > 0")
    assert "team.step" in rules_of(ridge.kernel(EXAMPLE, *flags))
    h100 = REPOSITORY / "examples/workloads/vcopy"
    assert "team.step" not in rules_of(ridge.kernel(h100, *flags))
