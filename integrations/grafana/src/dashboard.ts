import { DashboardBuilder, RowBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import type { Block } from "./blocks";
import { rooflinePanel, tablePanel, timesPanel } from "./panels";
import * as queries from "./queries";
import { variables } from "./variables";

/** What a workload of hand-picked counters has besides the blocks of data/panels. */
const COUNTERS: Block = {
  id: 20,
  alias: "counters",
  title: "Counters",
  tables: [{ id: 1, title: "Counters as Recorded" }],
};

const metricTables = (block: Block) =>
  block.tables.map((table) => {
    const id = `${block.id}.${table.id}`;
    return tablePanel(`${id} ${table.title}`, queries.metrics(id)).height(12);
  });

function addOverview(board: DashboardBuilder) {
  board
    .withPanel(tablePanel("Workload", queries.summary).height(4))
    .withPanel(tablePanel("Top kernels", queries.topKernels))
    .withPanel(tablePanel("Verdict", queries.verdict).height(7))
    .withPanel(tablePanel("What to change", queries.findings).span(15))
    .withPanel(tablePanel("Notes on the data", queries.notes).span(9))
    .withRow(new RowBuilder("The kernel across imports"))
    .withPanel(timesPanel("Time of a dispatch", queries.timeHistory).span(12))
    .withPanel(tablePanel("Verdicts", queries.verdictHistory).span(12))
    .withRow(new RowBuilder("Roofline"))
    .withPanel(rooflinePanel("Roofline", queries.rooflinePlot).span(12).height(12))
    .withPanel(tablePanel("Rates and roofs", queries.rooflineRates).span(12).height(12))
    .withPanel(tablePanel("Notes on the roofline", queries.rooflineRemark).height(4));
}

/** Grafana runs the queries of a folded row only when it is opened. */
function addBlock(board: DashboardBuilder, block: Block) {
  const row = new RowBuilder(`${block.id} ${block.title}`);
  const isOpen = block.alias === "sol";
  if (!isOpen) for (const panel of metricTables(block)) row.withPanel(panel);
  board.withRow(row);
  if (isOpen) for (const panel of metricTables(block)) board.withPanel(panel);
}

export function dashboard(blocks: Block[]) {
  const board = new DashboardBuilder("Ridge")
    .uid("ridge")
    .description("What limits each GPU kernel, and how that changed. Generated from data/panels.")
    .time({ from: "now-90d", to: "now" })
    .variables(variables());
  addOverview(board);
  for (const block of [...blocks, COUNTERS]) addBlock(board, block);
  board.withRow(
    new RowBuilder("System").withPanel(tablePanel("System", queries.system).height(12)),
  );

  const built = board.build();
  const panels = (built.panels ?? []).flatMap((one) => [
    one,
    ...("panels" in one ? one.panels : []),
  ]);
  panels.forEach((panel, index) => (panel.id = index + 1));
  return built;
}
