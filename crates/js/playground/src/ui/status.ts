// What the character is doing, and what has happened to it.

import type { Event } from "surefoot";

import type { Session } from "../play/session.js";
import { HZ } from "../play/setup.js";
import { byId, element, inWords, setText } from "./dom.js";

const SHOWN_EVENTS = 8;

let newest: Event | undefined;

export function showStatus(session: Session): void {
  const { mode, stance, velocity, position } = session.hero.state();
  setText("mode", inWords(mode));
  setText("stance", stance);
  setText("speed", `${Math.hypot(velocity.x, velocity.z).toFixed(1)} m/s`);
  const tenths = [position.x, position.y, position.z].map((metres) => (Math.round(10 * metres) / 10 + 0).toFixed(1));
  setText("position", tenths.join(", "));

  const events = session.recentEvents(SHOWN_EVENTS).reverse();
  if (events[0]?.event === newest) return;
  newest = events[0]?.event;
  byId("events").replaceChildren(...events.map(({ tick, event }) => row(tick, event)));
}

function row(tick: number, { kind, name, clipName, speed }: Event): HTMLElement {
  const detail = kind === "landed" ? `${speed.toFixed(1)} m/s` : name || clipName;
  return element(
    "li",
    "",
    element("time", "", (tick / HZ).toFixed(2)),
    element("b", "", kind),
    element("i", "", detail),
  );
}
