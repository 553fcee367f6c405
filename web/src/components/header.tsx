import { comparisonsOf, type Page, usePage } from "../context";
import { messageOf } from "../data/use-answer";
import { sentence } from "../format";
import { stateUrl } from "../state";
import type { View } from "../views";
import { showHelp, switchTheme } from "./shortcuts";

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

function download(report: unknown, name: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(report)], { type: "application/json" }));
  link.download = `${name}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Says what to ask for in order to save what a view shows, and under which name. */
function exportOf(page: Page, view?: View) {
  const { workload, listing, norm } = page;
  return view?.id === "compare"
    ? ({ topic: "comparison-export", requests: comparisonsOf(page), name: "comparison" } as const)
    : ({ topic: "export", requests: [{ ...listing, norm }], name: workload.name } as const);
}

function obstacleTo({ source }: Page, { topic, requests }: ReturnType<typeof exportOf>) {
  if (requests.length === 0) return "Nothing is compared without a baseline";
  const isHeld = requests.every((request) => source.offers(topic, request));
  return isHeld ? undefined : "This file holds no JSON for these filters";
}

export function Header({ views, view, facts }: { views: View[]; view?: View; facts?: string }) {
  const page = usePage();
  const { source, workload, state, set } = page;
  const wanted = exportOf(page, view);
  const obstacle = obstacleTo(page, wanted);
  const exportJson = () => {
    Promise.all(wanted.requests.map((request) => source.ask(wanted.topic, request))).then(
      (all) => download(all.length === 1 ? all[0] : all, wanted.name),
      (error: unknown) => alert(messageOf(error)),
    );
  };
  return (
    <header class="top">
      <div class="identity">
        <Logo />
        <h1>{workload.name}</h1>
        <div class="muted">
          {facts?.split(/ {2,}/).map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
        </div>
        <div class="actions">
          <button onClick={exportJson} disabled={obstacle !== undefined} title={obstacle}>
            Export JSON
          </button>
          <button aria-label="Light or dark" onClick={() => switchTheme(set)}>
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
