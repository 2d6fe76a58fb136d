// Runs the level check, and steps through its findings.

import type { Finding, Survey } from "surefoot";
import type { Object3D } from "three";

import type { Answer } from "../play/check.worker.js";
import type { Session } from "../play/session.js";
import { dispose } from "../view/stage.js";
import { drawSurvey, isFault } from "../view/survey-view.js";
import { byId, inWords, setText } from "./dom.js";

const INVITATION = "Explores the level with this character, for leaks, traps and near misses.";

export class LevelCheck {
  /** The one that the camera should look at. */
  focus: Finding | undefined;
  #worker: Worker | undefined;
  #drawn: Object3D | undefined;
  #findings: Finding[] = [];
  #index = 0;

  constructor(
    private readonly scene: Object3D,
    session: () => Session,
    private readonly onFocus: (finding: Finding) => void,
  ) {
    byId("check").onclick = () => (this.#worker || this.#drawn ? this.clear() : this.#start(session()));
    byId("previous-finding").onclick = () => this.#show(this.#index - 1);
    byId("next-finding").onclick = () => this.#show(this.#index + 1);
  }

  clear(): void {
    this.#worker?.terminate();
    if (this.#drawn) dispose(this.#drawn);
    this.#worker = this.#drawn = this.focus = undefined;
    byId("finding").hidden = true;
    setText("check", "Run the check");
    setText("check-summary", INVITATION);
  }

  #start(session: Session): void {
    const width = session.def.body.width;
    this.#worker = new Worker(new URL("../play/check.worker.ts", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      this.clear();
      if ("error" in data) setText("check-summary", `It cannot be checked: ${data.error}.`);
      else this.#report(data, width);
    };
    this.#worker.postMessage(session.setupFromHere());
    setText("check", "Stop");
    setText("check-summary", "Exploring…");
  }

  #report(survey: Survey, width: number): void {
    this.#drawn = drawSurvey(survey, width);
    this.scene.add(this.#drawn);
    this.#findings = survey.findings;
    const area = survey.patches.reduce((sum, patch) => sum + patch.area, 0).toFixed(0);
    const count = this.#findings.length;
    setText("check", "Hide");
    setText("check-summary", `It reaches ${area} m², with ${count || "no"} finding${count === 1 ? "" : "s"}.`);
    if (count > 0) this.#show(0);
  }

  #show(index: number): void {
    const count = this.#findings.length;
    this.#index = (index + count) % count;
    this.focus = this.#findings[this.#index] as Finding;
    this.onFocus(this.focus);
    const { kind, text, size } = this.focus;
    const extent = `${size.toFixed(1)} ${kind === "leak" ? "m of edge" : "m²"}`;
    Object.assign(byId("finding"), { hidden: false, className: isFault(kind) ? "fault" : "" });
    setText("finding-title", `${this.#index + 1} of ${count}: ${inWords(kind)}`);
    setText("finding-text", `${text} (${extent})`);
  }
}
