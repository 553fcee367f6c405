import type { Report } from "#ridge";
import { usePage } from "../context";
import { messageOf } from "../data/use-answer";
import { sentence } from "../format";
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

function download(report: Report, name: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(report)], { type: "application/json" }));
  link.download = `${name}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function Header({ views, view, facts }: { views: View[]; view?: View; facts?: string }) {
  const { source, workload, listing, norm, state, set } = usePage();
  const canExport = source.offers("export", { ...listing, norm });
  const exportJson = () => {
    source.ask("export", { ...listing, norm }).then(
      (report) => download(report, workload.name),
      (error: unknown) => alert(messageOf(error)),
    );
  };
  return (
    <header class="top">
      <div class="identity">
        <Logo />
        <h1>{workload.name}</h1>
        <span class="muted">{facts}</span>
        <div class="actions">
          <button
            onClick={exportJson}
            disabled={!canExport}
            title={canExport ? undefined : "This file holds no JSON for these counts"}
          >
            Export JSON
          </button>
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
