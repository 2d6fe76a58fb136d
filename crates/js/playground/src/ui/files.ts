// Choosing and dropping files, and what was made of them.

import type { Session } from "../play/session.js";
import { byId, element, inWords, setText } from "./dom.js";

export type Part = "character" | "level";

export function listenForFiles(open: (part: Part, files: File[]) => void): void {
  const zones = byId("drop");
  for (const part of ["character", "level"] as const) {
    const input = byId<HTMLInputElement>(`${part}-file`);
    input.onchange = () => {
      if (input.files?.length) open(part, [...input.files]);
      input.value = "";
    };
    const zone = byId(`${part}-drop`);
    zone.ondragenter = () => zone.classList.add("over");
    zone.ondragleave = () => zone.classList.remove("over");
    zone.ondrop = (event) => {
      zone.classList.remove("over");
      open(part, [...(event.dataTransfer?.files ?? [])]);
    };
  }
  addEventListener("dragenter", (event) => (zones.hidden = !event.dataTransfer?.types.includes("Files")));
  addEventListener("dragleave", (event) => (zones.hidden ||= event.relatedTarget === null));
  // Or else the browser would leave the page for the file.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    zones.hidden = true;
  });
}

export function showFacts({ def, setup, action }: Session): void {
  setText("character-name", setup.character?.name ?? "The mannequin");
  setText("level-name", setup.level?.name ?? "The course");
  setText("action-name", action ?? "No action");
  byId("character-reset").hidden = !setup.character;
  byId("level-reset").hidden = !setup.level;

  const { height, crouchHeight, width } = def.body;
  const sizes = `${height.toFixed(2)} m tall, ${crouchHeight.toFixed(2)} crouched, ${width.toFixed(2)} wide`;
  const rows = [
    ...(setup.level ? [fact("start", setup.home.join(", "), "a place on the level's largest floor")] : []),
    fact("size", sizes),
    fact("rig", `${def.joints.length} joints, ${def.clips.length} clips`),
    ...def.guesses.map(({ key, value, reason }) => fact(key, value, reason)),
    ...def.notes.map((note) => fact("note", note)),
    ...def.roles.map(({ name, clip }) => fact(inWords(name), def.clips[clip]?.name ?? "")),
  ];
  byId("facts").replaceChildren(...rows.flat());
}

function fact(name: string, value: string, reason?: string): HTMLElement[] {
  return [element("dt", "", name), element("dd", "", value, ...(reason ? [element("small", "", reason)] : []))];
}
