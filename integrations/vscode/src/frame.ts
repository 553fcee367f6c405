const attribute = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");

/** A page that is nothing but a frame around Ridge's own, in the editor's light or dark. */
export const frameHtml = (page: URL) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; frame-src ${attribute(page.origin)}">
<style>
iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0; color-scheme: dark }
.vscode-light iframe, .vscode-high-contrast-light iframe { color-scheme: light }
</style>
</head>
<body><iframe title="Ridge" src="${attribute(page.href)}"></iframe></body>
</html>`;
