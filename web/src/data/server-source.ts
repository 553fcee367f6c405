import type { Answers, Topic } from "./answers";
import { type Parameters, requestUrl, remembering, type Source } from "./source";

async function send(url: string): Promise<unknown> {
  // The URL is relative, so that the page also works behind an editor's proxy.
  const response = await fetch(`api/${url}`).catch(() => {
    throw new Error("Ridge does not answer. Start it again, and open the URL that it prints.");
  });
  if (response.headers.get("Content-Type") === "application/json") return response.json();
  throw new Error(await response.text());
}

export function serverSource(): Source {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const load = remembering(send);
  return {
    live: true,
    ask: <T extends Topic>(topic: T, parameters: Parameters) =>
      load(requestUrl(topic, { ...parameters, token })) as Promise<Answers[T]>,
    offers: () => true,
  };
}
