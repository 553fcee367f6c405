// A file has no program behind it, so this repeats the rules of -k (analysis/kernel_filter.cpp).
// It refuses what it cannot decide in the same way, and a test holds the two together.

import type { ListedEntry } from "#ridge";

function globOf(word: string): RegExp {
  if (/[[\\]/.test(word)) throw new Error(`a pattern like '${word}' needs ridge analyze --gui`);
  const literal = word.replace(/[.+^${}()|\]]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\*+/g, ".*").replaceAll("?", ".")}$`, "s");
}

function matching(entries: ListedEntry[], word: string): ListedEntry[] {
  if (/^-?\d+$/.test(word)) return entries.filter(({ index }) => index === Number(word));
  const named = (test: (name: string) => boolean) =>
    entries.filter(({ name, short_name }) => test(name) || test(short_name));
  const whole = named((name) => name === word);
  if (whole.length > 0) return whole;
  const glob = globOf(word);
  return named((name) => name.includes(word) || glob.test(name));
}

/** Keeps the entries that any of the words selects. Each word must select some. */
export function selectKernels(entries: ListedEntry[], filter: string): ListedEntry[] {
  const words = filter.split("|").flatMap((word) => word.trim() || []);
  const selected = new Set(
    words.flatMap((word) => {
      const found = matching(entries, word);
      if (found.length === 0) throw new Error(`no kernel matches '${word}'`);
      return found;
    }),
  );
  return words.length === 0 ? entries : entries.filter((entry) => selected.has(entry));
}
