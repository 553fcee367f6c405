ridge_library(analysis
  SOURCES
    analysis.cpp
    binder.cpp
    comparison/comparison.cpp
    comparison/decision.cpp
    comparison/expectation.cpp
    comparison/metric_changes.cpp
    comparison/pairing.cpp
    comparison/plan.cpp
    comparison/shape_pairing.cpp
    comparison/speedup.cpp
    counter_checks.cpp
    counter_index.cpp
    device_check.cpp
    entries.cpp
    explain.cpp
    job_analysis.cpp
    kernel_filter.cpp
    layout.cpp
    quantities.cpp
    result_checks.cpp
    roofline.cpp
    selection.cpp
    short_name.cpp
    slice.cpp
    tally.cpp
    verdict/judge.cpp
    verdict/rule_formulas.cpp
  PUBLIC ridge_catalog ridge_import ridge_report
  PRIVATE TBB::tbb)
ridge_hot_sources(slice.cpp tally.cpp)
