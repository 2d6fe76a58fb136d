// Joins a play to its picture, its controls and its panels.

import { CharacterModel, type CharacterView } from "surefoot/three";
import { Box3, type Object3D, Vector2, Vector3 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

import { Controls } from "./input/controls.js";
import { listenToGestures } from "./input/gestures.js";
import { Session } from "./play/session.js";
import { characterFile, FIRST_SETUP, HZ, type Setup, toVec3, type Upload } from "./play/setup.js";
import { checkCharacter, findStart, loadGltf, readUpload } from "./play/uploads.js";
import { byId, download, notify } from "./ui/dom.js";
import { listenForFiles, type Part, showFacts } from "./ui/files.js";
import { LevelCheck } from "./ui/level-check.js";
import { RoofControl } from "./ui/roof.js";
import { showSettings } from "./ui/settings.js";
import { showStatus } from "./ui/status.js";
import { Timeline } from "./ui/timeline.js";
import { OrbitCamera, SCENERY } from "./view/camera.js";
import { CourseView } from "./view/course-view.js";
import { Overlays } from "./view/overlays.js";
import { dispose, Stage } from "./view/stage.js";

/** Radians for a pixel of a drag, and for a second of a stick. */
const DRAG_TURN = 0.005;
const STICK_TURN = 2.2;

/** What is drawn of the setup's files. */
interface Models {
  character: GLTF;
  level?: GLTF;
}

/** All that is replaced when play starts again. */
interface Take {
  session: Session;
  models: Models;
  hero: CharacterView;
}

async function newTake(setup: Setup, models: Models): Promise<Take> {
  let session = new Session(setup);
  // It starts on its feet, for which a tunnel has no room.
  if (!session.hero.canStand()) {
    session.free();
    session = new Session({ ...setup, at: setup.home, facing: 0 });
  }
  const model = await CharacterModel.showing(session.def, models.character);
  return { session, models, hero: model.draw(session.hero) };
}

export class Playground {
  #take: Take;
  readonly #canvas = byId<HTMLCanvasElement>("view");
  readonly #stage = new Stage(this.#canvas);
  readonly #camera = new OrbitCamera();
  readonly #course = new CourseView();
  readonly #overlays = new Overlays();
  readonly #timeline = new Timeline((tick) => this.#session.scrubTo(tick));
  readonly #check = new LevelCheck(
    this.#stage.scene,
    () => this.#session,
    ({ at, beyond }) => {
      this.#camera.yaw = Math.atan2(beyond.x - at.x, beyond.z - at.z);
      this.#camera.findClearView(this.#lookedAt(), this.#session.def.body.height, this.#session.world);
    },
  );
  readonly #roof = new RoofControl(this.#course, this.#camera, (metres) => {
    this.#session.roofWanted = metres;
    this.#timeline.isPaused = false;
    this.#check.clear();
  });
  readonly #controls = new Controls({
    KeyP: () => this.#timeline.togglePause(),
    KeyT: () => this.#timeline.nextRate(),
    KeyR: () => this.#goHome({}),
  });
  /** Each start waits for the one before. */
  #starting = Promise.resolve();

  static async open(mannequin: GLTF): Promise<Playground> {
    return new Playground(mannequin, await newTake(FIRST_SETUP, { character: mannequin }));
  }

  private constructor(mannequin: GLTF, take: Take) {
    this.#take = take;
    this.#stage.scene.add(this.#course, this.#overlays);
    this.#show();
    this.#camera.reset(this.#lookedAt());
    this.#listenToPanel(mannequin);
    listenToGestures(this.#canvas, {
      grab: (at) => this.#roof.grab(at) ?? ((_, moved) => this.#camera.turn(moved.x * DRAG_TURN, moved.y * DRAG_TURN)),
      click: (at) => this.#sendTo(at),
      zoom: (factor) => this.#camera.zoomBy(factor),
      hover: (at) => (this.#canvas.style.cursor = this.#roof.grab(at) ? "ns-resize" : ""),
    });
    const resizing = new ResizeObserver(() => this.#resize());
    [this.#canvas, byId("panel")].forEach((element) => resizing.observe(element));
  }

  get #session(): Session {
    return this.#take.session;
  }

  frame(seconds: number): void {
    const { session, hero } = this.#take;
    const [right, up] = this.#controls.look();
    this.#camera.turn(right * STICK_TURN * seconds, -up * STICK_TURN * seconds);
    if (this.#timeline.isPaused) this.#controls.dropTaps();
    for (let ticks = this.#timeline.advance(seconds); ticks > 0; ticks--) {
      const wishes = this.#controls.takeWishes(this.#camera.yaw);
      if (wishes.way.some(Boolean)) this.#check.focus = undefined;
      session.step(wishes);
    }

    const alpha = this.#timeline.alpha;
    hero.update(alpha);
    const lookedAt = this.#lookedAt();
    this.#camera.follow(lookedAt, session.def.body.height, session.world, seconds);
    // A wall may press the camera into it.
    hero.visible = this.#camera.position.distanceTo(lookedAt) > 0.25 * session.def.body.height;
    this.#course.update(session.movers, alpha, (session.tick + alpha) / HZ, this.#camera.position, lookedAt);
    this.#overlays.update(session, alpha);
    this.#stage.render(this.#camera, this.#camera.target);

    showStatus(session);
    this.#timeline.show(session);
    this.#roof.show(session);
  }

  #lookedAt(): Vector3 {
    const { core } = this.#session.hero.state();
    const point = new Vector3().copy(this.#check.focus?.at ?? this.#take.hero.position);
    return point.setY(point.y + (this.#check.focus ? 0.4 : 0.75) * (core.max.y - core.min.y));
  }

  #resize(): void {
    const screen = new Vector2(this.#canvas.clientWidth, this.#canvas.clientHeight);
    const panel = byId("panel").getBoundingClientRect();
    const isSheet = panel.width > 0.8 * screen.x;
    this.#stage.resize(screen.x, screen.y);
    this.#camera.fit(screen, isSheet ? new Vector2(0, panel.height) : new Vector2(panel.width, 0));
  }

  #listenToPanel(mannequin: GLTF): void {
    listenForFiles((part, files) => this.#open(part, files));
    const { home, roofHeight, bottom } = FIRST_SETUP;
    byId("character-reset").onclick = () =>
      this.#goHome({ character: undefined, settings: {} }, { character: mannequin });
    byId("level-reset").onclick = () =>
      this.#goHome({ level: undefined, home, roofHeight, bottom }, { level: undefined });
    byId("restart").onclick = () => this.#goHome({});
    byId("reset-settings").onclick = () => this.#retune(() => ({}));
    byId("panel-toggle").onclick = () => document.body.classList.toggle("panel-open");
    byId("save-character").onclick = () => this.#save("character.toml", characterFile(this.#session.setup));
    byId("save-scenario").onclick = () => this.#save("played.toml", this.#session.scenarioFile());

    for (const name of ["core", "poseBox", "plants"] as const) {
      const box = byId<HTMLInputElement>(`show-${name}`);
      this.#overlays[name].visible = box.checked;
      box.onchange = () => (this.#overlays[name].visible = box.checked);
    }
  }

  #save(name: string, text: string): void {
    download(name, text);
    const { character, level } = this.#session.setup;
    const needed = [character, level].flatMap((upload) => (upload && text.includes(upload.name) ? [upload.name] : []));
    notify(needed.length > 0 ? `Keep ${name} beside ${needed.join(" and ")}.` : `Saved ${name}.`);
  }

  #open(part: Part, files: File[]): void {
    notify("Reading…");
    this.#queue(async () => {
      const upload = await readUpload(files);
      const other = this.#session.setup[part === "level" ? "character" : "level"];
      const twin = Object.keys(upload.files).find((name) => other && Object.hasOwn(other.files, name));
      if (twin) throw new Error(`The character and the level would both have a ${twin}. Rename one of them.`);
      await (part === "level" ? this.#openLevel(upload) : this.#openCharacter(upload));
      byId<HTMLDetailsElement>("guessed").open = true;
      notify(`${upload.name} is the ${part} now.`);
    });
  }

  async #openCharacter(character: Upload): Promise<void> {
    checkCharacter(character);
    await this.#startAtHome({ character, settings: {} }, { character: await loadGltf(character) });
  }

  async #openLevel(level: Upload): Promise<void> {
    const home = findStart(level);
    const model = await loadGltf(level);
    const bottom = new Box3().setFromObject(model.scene).min.y;
    await this.#startAtHome({ level, home, bottom }, { level: model });
  }

  #goHome(changes: Partial<Setup>, models: Partial<Models> = {}): void {
    this.#queue(() => this.#startAtHome(changes, models));
  }

  async #startAtHome(changes: Partial<Setup>, models: Partial<Models>): Promise<void> {
    const setup = { ...this.#session.setupFromHere(), ...changes };
    await this.#start({ ...setup, at: setup.home, facing: 0 }, { ...this.#take.models, ...models });
    this.#camera.reset(this.#lookedAt());
  }

  #retune(change: (settings: Setup["settings"]) => Setup["settings"]): void {
    this.#queue(() => {
      const setup = this.#session.setupFromHere();
      return this.#start({ ...setup, settings: change(setup.settings) }, this.#take.models);
    });
  }

  /** If it fails, play goes on as it was. */
  #queue(start: () => Promise<void>): void {
    this.#starting = this.#starting.then(start).catch((error: Error) => {
      notify(error.message, "error");
      this.#showSettings();
    });
  }

  async #start(setup: Setup, models: Models): Promise<void> {
    const [take, old] = [await newTake(setup, models), this.#take];
    this.#take = take;
    old.session.free();
    if (old.models.character === models.character) old.hero.removeFromParent();
    else dispose(old.hero);
    if (old.models.level && old.models.level !== models.level) dispose(old.models.level.scene);
    this.#show();
  }

  #show(): void {
    const { session, hero, models } = this.#take;
    this.#stage.addModel(hero);
    if (models.level) this.#stage.addLevel(models.level, toVec3(session.setup.home));
    this.#course.visible = !models.level;
    this.#timeline.isPaused = false;
    this.#check.clear();
    showFacts(session);
    this.#showSettings();
  }

  #showSettings(): void {
    const { def, setup } = this.#session;
    showSettings(def.body, setup.settings, (key, value) => this.#retune((settings) => ({ ...settings, [key]: value })));
  }

  #sendTo(pixel: Vector2): void {
    const level = this.#take.models.level;
    const floors: Object3D[] = level ? [level.scene] : this.#course.floors;
    const hit = this.#camera.rayThrough(pixel).intersectObjects(floors)[0];
    if (!hit) return;
    // A click on a wall means the floor at its foot.
    const { world, def } = this.#session;
    const normal = hit.face?.normal.clone().transformDirection(hit.object.matrixWorld) ?? new Vector3(0, 1, 0);
    const before = hit.point.clone().addScaledVector(normal, def.body.width);
    const foot = normal.y < 0.5 ? world.castRay(before, { x: 0, y: -50, z: 0 }, SCENERY) : undefined;
    try {
      this.#session.goTo(foot?.point ?? hit.point);
      [this.#timeline.isPaused, this.#check.focus] = [false, undefined];
    } catch (error) {
      notify(`No route: ${(error as Error).message}.`);
    }
  }
}
