import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** The title is a name from the user's code. */
  isName?: boolean;
  /** These stand next to the title, and at the far end of its line. */
  badge?: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, isName, badge, aside, children }: Props) {
  return (
    <section class="card" aria-label={title}>
      {title && (
        <header>
          <h2 class={isName ? "mono" : undefined}>{title}</h2>
          {badge}
          {aside && <div class="aside">{aside}</div>}
        </header>
      )}
      {children}
    </section>
  );
}
