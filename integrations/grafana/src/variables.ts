import {
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  VariableRefresh,
  VariableSort,
} from "@grafana/grafana-foundation-sdk/dashboard";
import { compact, DATA_SOURCE, id, POSTGRES, text } from "./sql";

/** Conditions for what the variables select. */
export const OF_WORKLOAD = `team_key = ${text("team")} and workload_key = ${text("workload")}`;
export const OF_IMPORT = `import_id = ${id("import")}`;
// Grafana keeps a choice while it is on offer. So the default baseline is a rule and not an id,
// which would stay when the import or the workload changed.
export const OF_BASELINE_IMPORT = `import_id = coalesce(
  nullif(${id("baseline")}, 0),
  (select max(id) from ridge.imports where ${OF_WORKLOAD} and id < ${id("import")}))`;
export const OF_KERNEL = ofKernel(OF_IMPORT, text("kernel"));
export const OF_BASELINE = ofKernel(
  OF_BASELINE_IMPORT,
  `coalesce(nullif(${text("baseline_kernel")}, 'same'), ${text("kernel")})`,
);

/** Kernels go by key, so that one stays selected when it changes places with another. */
function ofKernel(ofImport: string, key: string) {
  return `${ofImport} and kernel =
    (select kernel from ridge.kernels where ${ofImport} and kernel_key = ${key})`;
}

// Grafana drops choices whose text repeats, so these texts hold a number.
const KERNEL_TEXT = "concat(kernel, ': ', short_name)";
const IMPORT_TEXT =
  "concat('#', id, to_char(imported_at at time zone 'UTC', ', YYYY-MM-DD HH24:MI'), ' UTC')";

/** `sql` gives the columns __text and __value, with the default first. */
function choice(name: string, label: string, sql: string) {
  return new QueryVariableBuilder(name)
    .label(label)
    .datasource(DATA_SOURCE)
    .query(compact(sql))
    .allowCustomValue(false)
    .refresh(VariableRefresh.OnDashboardLoad)
    .sort(VariableSort.Disabled);
}

export const variables = () => [
  new DatasourceVariableBuilder("source")
    .label("Data source")
    .type(POSTGRES)
    .current({ text: "Ridge", value: "ridge" }),
  choice(
    "team",
    "Team",
    "select distinct team as __text, team_key as __value from ridge.imports order by 1",
  ),
  choice(
    "workload",
    "Workload",
    `select workload as __text, workload_key as __value from ridge.imports
     where team_key = ${text("team")} group by 1, 2 order by max(id) desc`,
  ),
  choice(
    "import",
    "Import",
    `select ${IMPORT_TEXT} as __text, id::text as __value from ridge.imports
     where ${OF_WORKLOAD} order by id desc`,
  ),
  choice(
    "kernel",
    "Kernel",
    `select ${KERNEL_TEXT} as __text, kernel_key as __value from ridge.kernels
     where ${OF_IMPORT} order by kernel`,
  ),
  choice(
    "normalization",
    "Counts",
    `select replace(choice, '_', ' ') as __text, choice as __value
     from ridge.metric_slots, unnest(normalizations) as choice
     where ${OF_IMPORT} group by choice order by choice <> 'per_kernel', choice`,
  ),
  choice(
    "baseline",
    "Baseline",
    `select __text, id::text as __value from (
       select 0 as place, 0 as id, 'The import before' as __text
       union all
       select case workload_key when ${text("workload")} then 1 else 2 end, id,
         concat(workload, ' ', ${IMPORT_TEXT})
       from ridge.imports where team_key = ${text("team")}
     ) as choices order by place, id desc`,
  ),
  choice(
    "baseline_kernel",
    "Baseline kernel",
    `select __text, __value from (
       select -1 as kernel, 'Of the same name' as __text, 'same' as __value
       union all
       select kernel, ${KERNEL_TEXT}, kernel_key from ridge.kernels where ${OF_BASELINE_IMPORT}
     ) as choices order by kernel`,
  ),
];
