import { useLayoutEffect } from "preact/hooks";

/** A table that is too wide gives up these in turn. "optional" and "spare" are kinds of column. */
const SACRIFICES = ["long-bars", "optional", "bars", "room", "spare"];

function fit(box: HTMLElement) {
  for (let count = 0; count <= SACRIFICES.length; ++count) {
    box.dataset.without = SACRIFICES.slice(0, count).join(" ");
    if (box.scrollWidth <= box.clientWidth) return;
  }
}

/** Keeps the table in a box from being wider than that, as far as it has columns to give up. */
export function useFit(box: { current: HTMLElement | null }, content: unknown) {
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    // Its own size changes with the fit, but the window's does not.
    const refit = () => fit(element);
    refit();
    addEventListener("resize", refit);
    return () => removeEventListener("resize", refit);
  }, [content]);
}
