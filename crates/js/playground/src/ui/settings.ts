// The sliders and switches for a character's settings.

import type { BodySettings } from "surefoot";

import { rounded, type Setup } from "../play/setup.js";
import { byId, element } from "./dom.js";

interface Slider {
  /** In a character file. */
  key: string;
  label: string;
  unit: string;
  value: number;
  range: [number, number];
  step: number;
}

/** Each is on by default. */
const SWITCHES = { foot_planting: "Plant the feet", limb_push: "Limbs push off walls" };

function slidersFor(body: BodySettings): Slider[] {
  const length = (key: string, label: string, value: number, least: number, most: number): Slider => {
    const share = (of: number): number => Math.max(Math.floor(100 * of * body.height), 1) / 100;
    return { key, label, unit: "m", value, range: [share(least), share(most)], step: 0.01 };
  };
  const degrees = (body.maxSlope * 180) / Math.PI;
  return [
    length("crouch_height", "Crouch height", body.crouchHeight, 0.3, 1),
    length("width", "Width", body.width, 0.1, 1),
    length("step_height", "Step height", body.stepHeight, 0, 0.4),
    { key: "max_slope", label: "Steepest slope", unit: "°", value: degrees, range: [5, 80], step: 1 },
    { key: "jump_speed", label: "Jump speed", unit: "m/s", value: body.jumpSpeed, range: [0, 12], step: 0.1 },
    { key: "gravity", label: "Gravity", unit: "m/s²", value: body.gravity, range: [1, 30], step: 0.1 },
    { key: "acceleration", label: "Acceleration", unit: "m/s²", value: body.acceleration, range: [2, 60], step: 1 },
  ];
}

type Change = (key: string, value: number | boolean) => void;

export function showSettings(body: BodySettings, settings: Setup["settings"], change: Change): void {
  const focused = document.activeElement?.id;
  const switches = Object.entries(SWITCHES).map(([key, label]) => {
    const input = Object.assign(element("input", ""), { type: "checkbox", id: key, checked: settings[key] !== false });
    input.onchange = () => change(key, input.checked);
    return element("label", "switch", input, label);
  });
  byId("settings").replaceChildren(...slidersFor(body).map((it) => slider(it, change)), ...switches);
  if (focused) byId(focused)?.focus();
}

function slider({ key, label, unit, value, range, step }: Slider, change: Change): HTMLElement {
  const [min, max] = [range[0], Math.max(range[1], value)];
  const input = Object.assign(element("input", ""), { type: "range", id: key, min, max, step });
  input.valueAsNumber = value;
  const output = element("output", "");
  const show = (shown: number): void => {
    output.value = `${shown.toFixed(Math.round(-Math.log10(step)))} ${unit}`;
  };
  show(value);
  input.oninput = () => show(input.valueAsNumber);
  input.onchange = () => change(key, rounded(input.valueAsNumber));
  return element("label", "slider", element("span", "", label), input, output);
}
