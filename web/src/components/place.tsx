import type { CodeLink } from "#ridge";
import { isInEditor, openInEditor } from "../editor";

/** Names a line of the user's code. A browser cannot open the file, but an editor around it can. */
export function Place({ link, text = link.text }: { link: CodeLink; text?: string }) {
  const title = `${link.file ?? ""}:${link.line ?? ""}`;
  if (!isInEditor) return <span title={title}>{text}</span>;
  const open = (click: MouseEvent) => {
    // A click on the row around it has another meaning.
    click.stopPropagation();
    openInEditor(link);
  };
  return (
    <button class="jump" title={title} onClick={open}>
      {text}
    </button>
  );
}
