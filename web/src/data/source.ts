import type { Answers, Topic } from "./answers";

/** Those that are undefined stay as the command line set them. */
export type Parameters = Record<string, string | number | undefined>;

/** Where answers come from: the program, or the file that holds this page. */
export interface Source {
  readonly live: boolean;
  /** Rejects with a sentence for the user. */
  ask<T extends Topic>(topic: T, parameters: Parameters): Promise<Answers[T]>;
  offers(topic: Topic, parameters: Parameters): boolean;
}

export function requestUrl(topic: Topic, parameters: Parameters): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) search.set(name, String(value));
  }
  search.sort();
  return `${topic}?${search.toString()}`;
}

const REMEMBERED_ANSWERS = 40;

/** Calls `load` only for a URL that was not among the last few. Failures are forgotten. */
export function remembering(load: (url: string) => Promise<unknown>): typeof load {
  const known = new Map<string, Promise<unknown>>();
  return (url) => {
    const answer = known.get(url) ?? load(url);
    known.delete(url);
    known.set(url, answer);
    answer.catch(() => known.delete(url));
    for (const old of [...known.keys()].slice(0, -REMEMBERED_ANSWERS)) known.delete(old);
    return answer;
  };
}
