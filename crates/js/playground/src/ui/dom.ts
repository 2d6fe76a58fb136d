// Text only ever enters the page as text nodes, so a name from a file stays a name.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function setText(id: string, text: string): void {
  const target = byId(id);
  if (target.textContent !== text) target.textContent = text;
}

/** `low_opening` becomes `low opening`. */
export const inWords = (name: string): string => name.replaceAll("_", " ");

let noticeTimer: number | undefined;

/** An error stays until it is clicked, or replaced. */
export function notify(text: string, kind: "news" | "error" = "news"): void {
  const notice = byId("notice");
  Object.assign(notice, { textContent: text, className: kind, hidden: false });
  notice.onclick = () => (notice.hidden = true);
  clearTimeout(noticeTimer);
  if (kind === "news") noticeTimer = setTimeout(() => (notice.hidden = true), 5000);
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
