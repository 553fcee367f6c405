import { text } from "./sql";
import { OF_BASELINE, OF_BASELINE_IMPORT, OF_IMPORT, OF_KERNEL, OF_WORKLOAD } from "./variables";

// These only select. Every number in them was worked out by the import.

const TIMES = `median_ns as "Median time", min_ns as "Shortest time", max_ns as "Longest time"`;
const GPU = `coalesce(model, arch) as "GPU"`;
const VERDICT = `verdict as "Limit", confidence as "Confidence"`;

export const summary = `
  select ${GPU}, ranks as "Ranks", kernels as "Kernels",
    dispatches as "Dispatches", total_ns as "Total", gpu_busy_percent as "GPU busy, %",
    timeline_verdict as "Timeline", imported_by as "Imported by"
  from ridge.summaries join ridge.imports on id = import_id where ${OF_IMPORT}`;

export const topKernels = `
  select kernel as "#", short_name as "Kernel", dispatches as "Dispatches", total_ns as "Total",
    ${TIMES}, percent_of_time as "Share", ${VERDICT}, name as "Full name"
  from ridge.kernels where ${OF_IMPORT} order by kernel`;

const KERNELS = `
  ridge.kernels join (select import_id, arch, model from ridge.summaries) as s using (import_id)`;

const verdictOf = (role: string, condition: string) => `
  select '${role}' as "Of", import_id as "Import", ${GPU}, short_name as "Kernel", ${TIMES},
    verdict_title as "Verdict", confidence as "Confidence", evidence as "Evidence"
  from ${KERNELS} where ${condition}`;

export const verdict = `
  ${verdictOf("Selected", OF_KERNEL)} union all ${verdictOf("Baseline", OF_BASELINE)}
  order by 1 desc`;

export const findings = `
  select evidence as "Evidence", remedy as "Remedy", max_speedup as "Speed-up, at most"
  from ridge.findings where ${OF_KERNEL} order by position`;

export const notes = `
  select message as "Note" from ridge.notes
  where (${OF_IMPORT} and kernel is null) or (${OF_KERNEL}) order by position`;

const HISTORY = `
  ${KERNELS} join ridge.imports on import_id = id
  where ${OF_WORKLOAD} and kernel_key = ${text("kernel")}`;

export const timeHistory = `
  select imported_at as "time", ${GPU}, ${TIMES}
  from ${HISTORY} and $__timeFilter(imported_at) order by imported_at`;

export const verdictHistory = `
  select id as "Import", imported_at as "Imported", ${GPU}, dispatches as "Dispatches",
    median_ns as "Median time", ${VERDICT}, verdict_title as "Verdict"
  from ${HISTORY} order by id desc`;

export const rooflinePlot = `
  select series as "Series", intensity as "Operations per byte", rate as "G operations/s"
  from ridge.roofline_plots where ${OF_KERNEL} order by position`;

export const rooflineRates = `
  select name as "Name", rate as "Rate", roof as "Roof", unit as "Unit",
    percent_of_roof as "% of roof", roof_source as "Source"
  from ridge.roofline_rates where ${OF_KERNEL} order by position`;

export const rooflineRemark = `
  select roofline_remark as "Note" from ridge.kernels
  where ${OF_KERNEL} and roofline_remark is not null`;

export const system = `
  select name as "Field", selected.value as "Value", baseline.value as "Baseline"
  from (select * from ridge.system_fields where ${OF_IMPORT}) as selected
  full join (select * from ridge.system_fields where ${OF_BASELINE_IMPORT}) as baseline using (name)
  order by selected.position, baseline.position`;

/** Ids differ among chips and keys do not, so the baseline is matched by key. */
export function metrics(tableId: string) {
  const rows = `ridge.metrics where normalization = ${text("normalization")}`;
  return `
    with baseline as materialized (
      select distinct on (key) key, value, impossible
      from ${rows} and ${OF_BASELINE} order by key, position)
    select id as "Id", name as "Metric", m.value as "Value", baseline.value as "Baseline",
      unit as "Unit", min as "Min", max as "Max", peak as "Peak", percent_of_peak as "% of peak",
      nullif(concat_ws('; ', missing, case when m.impossible then 'impossible' end,
        case when baseline.impossible then 'baseline impossible' end), '') as "Remark"
    from (select * from ${rows} and ${OF_KERNEL} and table_id = '${tableId}') as m
    left join baseline using (key)
    order by position`;
}
