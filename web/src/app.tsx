import { useEffect, useLayoutEffect } from "preact/hooks";
import type { IndexAnswer } from "#ridge";
import { Awaiting } from "./components/awaiting";
import { Filters } from "./components/filters";
import { Header } from "./components/header";
import { Shortcuts } from "./components/shortcuts";
import { describeKernels, describePage, PageContext } from "./context";
import type { Source } from "./data/source";
import { useAnswer } from "./data/use-answer";
import { useUrlState } from "./state";
import { viewsOf } from "./views";

export function App({ source, index }: { source: Source; index: IndexAnswer }) {
  const [state, set] = useUrlState();
  const page = describePage(source, index, state, set);
  const pending = useAnswer(source, "kernels", page.listing);
  const { data, answered = {} } = pending;
  const kernels = data && describeKernels(data, answered, state.entry);
  const views = viewsOf(page, kernels);
  const view = views.find(({ id }) => id === state.view) ?? views[0];

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = state.theme ?? "";
  }, [state.theme]);
  useEffect(() => {
    document.title = `${page.workload.name} · Ridge`;
  }, [page.workload]);

  return (
    <PageContext.Provider value={page}>
      <Header views={views} view={view} facts={data?.heading.aside} />
      <Filters view={view?.id} unmatched={data?.unmatched_words} />
      <main>
        <Awaiting pending={{ ...pending, data: kernels }}>
          {(props) => view && <view.Component {...props} />}
        </Awaiting>
      </main>
      <Shortcuts views={views} kernels={kernels} />
    </PageContext.Provider>
  );
}
