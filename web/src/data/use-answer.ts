import { useEffect, useState } from "preact/hooks";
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
): Pending<Answers[T][]> {
  const asked = requests.map((parameters) => requestUrl(topic, parameters)).join(" ");
  const [last, setLast] = useState<{ asked?: string; data?: Answers[T][]; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    const settle = (result: typeof last) => {
      if (wanted) setLast({ asked, ...result });
    };
    Promise.all(requests.map((parameters) => source.ask(topic, parameters))).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => (wanted = false);
  }, [asked]);
  return { data: last.data, error: last.error, loading: last.asked !== asked };
}

/** Asks nothing without parameters. */
export function useAnswer<T extends Topic>(
  source: Source,
  topic: T,
  parameters: Parameters | undefined,
): Pending<Answers[T]> {
  const pending = useAnswers(source, topic, parameters ? [parameters] : []);
  return { ...pending, data: pending.data?.[0] };
}
