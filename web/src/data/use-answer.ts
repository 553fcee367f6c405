import { useLayoutEffect, useState } from "preact/hooks";
import type { Answers, Topic } from "./answers";
import { type Parameters, requestUrl, type Source } from "./source";

export interface Pending<T> {
  /** While `loading`, the answer to the request before, so that the view does not flicker. */
  data?: T;
  error?: string;
  loading: boolean;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : "failed");

export function useAnswers<T extends Topic>(
  source: Source,
  topic: T,
  requests: Parameters[],
): Pending<Answers[T][]> & { answered?: Parameters[] } {
  const asked = requests.map((parameters) => requestUrl(topic, parameters)).join(" ");
  type Result = { asked?: string; answered?: Parameters[]; data?: Answers[T][]; error?: string };
  const [last, setLast] = useState<Result>({});
  // Asking before the page is painted saves a frame.
  useLayoutEffect(() => {
    let wanted = true;
    const settle = (result: Result) => {
      if (wanted) setLast({ asked, answered: requests, ...result });
    };
    Promise.all(requests.map((parameters) => source.ask(topic, parameters))).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => (wanted = false);
  }, [asked]);
  return { ...last, loading: last.asked !== asked };
}

/** Asks nothing without parameters. `answered` has those to which the data belongs. */
export function useAnswer<T extends Topic>(
  source: Source,
  topic: T,
  parameters: Parameters | undefined,
): Pending<Answers[T]> & { answered?: Parameters } {
  const pending = useAnswers(source, topic, parameters ? [parameters] : []);
  return { ...pending, data: pending.data?.[0], answered: pending.answered?.[0] };
}
