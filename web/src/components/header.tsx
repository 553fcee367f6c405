import { usePage } from "../context";
import type { Report } from "../data/report";
import { messageOf } from "../data/use-answer";
import { countOf, duration, sentence } from "../format";
import { stateUrl } from "../state";
import type { View } from "../views";
import { otherTheme, showHelp } from "./shortcuts";

function Logo() {
  return (
    <span class="logo">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="6" />
        <path d="M5 17.5 12 8h7" />
        <circle cx="14.5" cy="14.5" r="1.9" />
      </svg>
      Ridge
    </span>
  );
}

function download(report: Report) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(report)], { type: "application/json" }));
  link.download = `${report.workloads[0].name}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

function Summary({ report }: { report: Report }) {
  const { workload } = usePage();
  const [{ device, ranks }] = report.workloads;
  const facts = [
    device.model
      ? `${device.model} (${device.arch})`
      : device.arch.replace("unknown", "unknown GPU"),
    ranks > 1 && countOf(ranks, "rank"),
    countOf(workload.kernel_count, "kernel"),
    countOf(workload.dispatch_count, "dispatch"),
    duration(workload.total_ns),
  ];
  return <span class="muted">{facts.filter(Boolean).join(" · ")}</span>;
}

export function Header({ views, view, report }: { views: View[]; view?: View; report?: Report }) {
  const { source, workload, listing, norm, state, set } = usePage();
  const exportJson = () => {
    source
      .ask("export", { ...listing, norm })
      .then(download, (error: unknown) => alert(messageOf(error)));
  };
  return (
    <header class="top">
      <div class="identity">
        <Logo />
        <h1>{workload.name}</h1>
        {report && <Summary report={report} />}
        <div class="actions">
          <button onClick={exportJson}>Export JSON</button>
          <button aria-label="Light or dark" onClick={() => set({ theme: otherTheme() })}>
            <span class="half-disc" />
          </button>
          <button aria-label="Keys" onClick={showHelp}>
            ?
          </button>
        </div>
      </div>
      <nav aria-label="Views">
        {views.map(({ id }) => (
          <a key={id} href={stateUrl({ ...state, view: id })} aria-current={id === view?.id}>
            {sentence(id)}
          </a>
        ))}
      </nav>
    </header>
  );
}
