import { Card } from "../components/card";
import { Facts } from "../components/facts";
import { Notes } from "../components/notes";
import { type Column, Table } from "../components/table";
import type { ViewProps } from "../context";
import type { Roof } from "../data/report";
import { rate } from "../format";

export const sourceOf = ({ measured }: { measured: boolean }) =>
  measured ? "measured" : "data sheet";

const ROOF_COLUMNS: Column<Roof>[] = [
  { title: "Level or work", kind: "name", cell: ({ name }) => name },
  { title: "Roof", kind: "number", cell: ({ value, unit }) => rate(value, unit) },
  { title: "Source", cell: sourceOf },
];

export function System({ answer }: ViewProps) {
  const [{ system, roofs }] = answer.report.workloads;
  const known = [...roofs.levels, ...roofs.work].filter(({ value }) => value !== null);
  return (
    <>
      <Notes notes={answer.notes} />
      <div class="columns system">
        <Card title="System" aside="named as in sysinfo.csv">
          <Facts facts={Object.entries(system)} />
        </Card>
        {known.length > 0 && (
          <Card title="Roofs">
            <Table columns={ROOF_COLUMNS} rows={known} />
          </Card>
        )}
      </div>
    </>
  );
}
