import {
  AxisPlacement,
  BarGaugeDisplayMode,
  ScaleDistribution,
  ScaleDistributionConfigBuilder,
  TableCellDisplayMode,
  type TableCellOptions,
  VisibilityMode,
  VizLegendOptionsBuilder,
} from "@grafana/grafana-foundation-sdk/common";
import * as table from "@grafana/grafana-foundation-sdk/table";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";
import * as xychart from "@grafana/grafana-foundation-sdk/xychart";
import { DATA_SOURCE, query } from "./sql";

// The kinds of panel. Columns get their look from their names.

const GAUGE: TableCellOptions = {
  type: TableCellDisplayMode.Gauge,
  mode: BarGaugeDisplayMode.Basic,
};
// Later releases of Grafana move this option to its new place themselves.
const WRAPPED: TableCellOptions = { type: TableCellDisplayMode.Auto, wrapText: true };
const TIMES = "/^(Total|(Median|Shortest|Longest) time)$/";
const SHARES = "/^(Share|% of (peak|roof))$/";
const SENTENCES = "/^(Verdict|Evidence|Remedy|Note|Metric)$/";

export const tablePanel = (title: string, sql: string) =>
  new table.PanelBuilder()
    .title(title)
    .datasource(DATA_SOURCE)
    .withTarget(query(sql))
    .span(24)
    .height(8)
    .showHeader(true)
    .minWidth(70)
    .inspect(true)
    .overrideByRegexp(TIMES, [{ id: "unit", value: "ns" }])
    .overrideByRegexp(SENTENCES, [
      { id: "custom.minWidth", value: 260 },
      { id: "custom.cellOptions", value: WRAPPED },
    ])
    .overrideByRegexp(SHARES, [
      { id: "unit", value: "percent" },
      { id: "min", value: 0 },
      { id: "max", value: 100 },
      { id: "color", value: { mode: "fixed", fixedColor: "blue" } },
      { id: "custom.cellOptions", value: GAUGE },
    ]);

/** Each GPU has lines of its own, so that a change of chip does not look like a speed-up. */
export const timesPanel = (title: string, sql: string) =>
  new timeseries.PanelBuilder()
    .title(title)
    .datasource(DATA_SOURCE)
    .withTarget(query(sql))
    .withTransformation({ id: "partitionByValues", options: { fields: ["GPU"] } })
    .height(8)
    .unit("ns")
    .min(0)
    .showPoints(VisibilityMode.Always)
    .legend(new VizLegendOptionsBuilder().showLegend(true));

class CurrentXyChart extends xychart.PanelBuilder {
  constructor() {
    super();
    // Grafana takes the options of a chart without a version for those of before 11.1.
    this.internal.pluginVersion = "11.1.0";
  }
}

/** `sql` gives the columns Series, x and y. */
export const rooflinePanel = (title: string, sql: string) =>
  new CurrentXyChart()
    .title(title)
    .datasource(DATA_SOURCE)
    .withTarget(query(sql))
    .withTransformation({ id: "partitionByValues", options: { fields: ["Series"] } })
    .mapping(xychart.SeriesMapping.Auto)
    .show(xychart.XYShowMode.Points)
    .pointSize({ fixed: 10 })
    .axisPlacement(AxisPlacement.Auto)
    .scaleDistribution(new ScaleDistributionConfigBuilder().type(ScaleDistribution.Log).log(10))
    .legend(new VizLegendOptionsBuilder().showLegend(true))
    .overrideByRegexp("/.* roof, .*/", [{ id: "custom.show", value: xychart.XYShowMode.Lines }]);
