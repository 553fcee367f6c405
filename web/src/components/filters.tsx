import { usePage } from "../context";
import type { Filter } from "../data/answers";
import { words } from "../format";
import { Select } from "./select";

const TOP_CHOICES = ["5", "10", "20", "50", "100", "500", "5000"];

/** A filter's value, and the way to change it. */
function useFilter(name: Filter): { value: string; onChange: (value: string) => void } {
  const { index, state, set } = usePage();
  const initial = index.filters[name] ?? "";
  return {
    value: state[name] ?? initial,
    onChange: (value) => set({ [name]: value === initial ? undefined : value }),
  };
}

function TextFilter({ name, label, example }: { name: Filter; label: string; example: string }) {
  const { value, onChange } = useFilter(name);
  return (
    <label class="field">
      <span>{label}</span>
      {/* The key resets what was typed when the URL changes, and not on every drawing. */}
      <input
        key={value}
        defaultValue={value}
        placeholder={example}
        spellcheck={false}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </label>
  );
}

function Workloads() {
  const { source, index, current, baseline, set } = usePage();
  const options = index.workloads.map(({ name }, i) => ({ value: String(i), text: name }));
  const baselines = options.flatMap((option, i) => {
    const disabled = !source.offers("comparison", { workload: current, baseline: i });
    return i === current ? [] : [{ ...option, disabled }];
  });
  // Kernels, GPUs and dispatches are numbered in each workload.
  const choose = (workload: string) =>
    set({ workload, entry: undefined, pair: undefined, gpu: undefined, dispatch: undefined });
  return (
    <>
      <Select label="Workload" value={String(current)} options={options} onChange={choose} />
      {index.scope === "whole" && (
        <Select
          label="Baseline"
          value={String(baseline ?? "none")}
          options={[{ value: "none", text: "none" }, ...baselines]}
          onChange={(value) => set({ baseline: value, pair: undefined })}
        />
      )}
    </>
  );
}

function Gpus() {
  const { source, index, workload, current } = usePage();
  const initial = index.filters.gpu ?? "";
  const options = [...new Set(["", initial, ...workload.gpus.map(String)])].map((value) => ({
    value,
    text: value || "all",
    disabled: value !== initial && !source.offers("kernels", { workload: current, gpu: value }),
  }));
  return <Select label="GPU or die" options={options} {...useFilter("gpu")} />;
}

export function Filters() {
  const { source, index, workload } = usePage();
  const top = useFilter("top");
  const norm = useFilter("norm");
  const tops = [...new Set([...TOP_CHOICES, top.value])].sort((a, b) => +a - +b);
  const norms = index.normalizations.map((value) => ({ value, text: words(value) }));
  return (
    <div class="filters" role="search" aria-label="Filters">
      {index.workloads.length > 1 && <Workloads />}
      <TextFilter name="kernel" label="Kernels" example="gemm | 3" />
      {source.live && <TextFilter name="dispatch" label="Dispatches" example="7, 20-29, >100" />}
      {workload.gpus.length > 1 && <Gpus />}
      <Select label="Top" options={tops.map((value) => ({ value, text: value }))} {...top} />
      {workload.has_counters && index.scope === "whole" && (
        <Select label="Counts" options={norms} {...norm} />
      )}
    </div>
  );
}
