// Opens the built page in Chromium, with a clock that the test drives.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";
import { preview } from "vite";

const ROOT = resolve(import.meta.dirname, "../../../..");
export const MANNEQUIN = readFileSync(join(ROOT, "assets/mannequin.glb"));
const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

const server = await preview({ root: resolve(import.meta.dirname, ".."), preview: { port: 0 } });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
});
after(() => Promise.all([browser.close(), server.close()]));

/** Without a graphics card a frame takes most of a second, so only those that are looked at are drawn. */
function takeOverFrames() {
  let [waiting, now, isDrawing] = [[], 0, false];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  for (const name of ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      if (isDrawing) draw.apply(this, values);
    };
  }
  const frame = (milliseconds) => {
    now += milliseconds;
    waiting.splice(0).forEach((callback) => callback(now));
  };
  window.play = (seconds) => {
    for (let frames = Math.round(seconds * 20); frames > 0; frames--) frame(50);
  };
  /** Returns how many colours the picture has. */
  window.draw = () => {
    isDrawing = true;
    frame(0);
    isDrawing = false;
    const context = new OffscreenCanvas(64, 64).getContext("2d");
    context.drawImage(document.getElementById("view"), 0, 0, 64, 64);
    return new Set(new Uint32Array(context.getImageData(0, 0, 64, 64).data.buffer)).size;
  };
}

/** The test fails if the page throws, logs an error or asks any other server for anything. */
export async function open(test, device = DESKTOP) {
  const url = server.resolvedUrls.local[0];
  const [page, folder, problems] = [await browser.newPage(device), mkdtempSync(join(tmpdir(), "playground-")), []];
  page.setDefaultTimeout(180_000);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.route(
    (asked) => !asked.href.startsWith(url),
    (route) => problems.push(route.request().url()) && route.abort(),
  );
  test.after(async () => {
    await page.close();
    rmSync(folder, { recursive: true });
    assert.deepEqual(problems, []);
  });
  await page.addInitScript(takeOverFrames);
  await page.goto(url);
  await page.locator("#loading").waitFor({ state: "hidden" });
  const player = new Player(page, folder, problems);
  await player.play(0.5);
  return player;
}

class Player {
  constructor(page, folder, problems) {
    Object.assign(this, { page, folder, problems });
  }

  play(seconds) {
    return this.page.evaluate((seconds) => window.play(seconds), seconds);
  }

  async hold(keys, seconds) {
    for (const key of keys) await this.page.keyboard.down(key);
    await this.play(seconds);
    for (const key of keys) await this.page.keyboard.up(key);
  }

  async playUntil(event, seconds) {
    for (let left = seconds; left > 0; left -= 0.25) {
      await this.play(0.25);
      if ((await this.text("events")).includes(event)) return;
    }
    assert.fail(`no ${event} in ${await this.text("events")}; the notice is ${await this.text("notice")}`);
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  async position() {
    const [x, y, z] = (await this.text("position")).split(",").map(Number);
    return { x, y, z };
  }

  /** Waits for a notice, and returns it. */
  async notice(pattern) {
    await this.page.locator("#notice", { hasText: pattern }).waitFor();
    return this.text("notice");
  }

  /** Drops a file on the page, and keeps it beside the downloads. */
  async drop(part, name, bytes) {
    writeFileSync(join(this.folder, name), bytes);
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
        return transfer;
      },
      [name, Buffer.from(bytes).toString("base64")],
    );
    await this.page.dispatchEvent("#view", "dragenter", { dataTransfer });
    assert.ok(await this.page.isVisible(`#${part}-drop`));
    await this.page.dispatchEvent(`#${part}-drop`, "drop", { dataTransfer });
  }

  /** Returns the path of the file. */
  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click(`#${button}`)]);
    const path = join(this.folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** Returns the scenario's text. */
  async assertItsScenarioPasses() {
    const path = await this.download("save-scenario");
    assert.match(surefoot("test", path), /1 passed/);
    return readFileSync(path, "utf8");
  }

  /** Leaves a picture for a person to look at. */
  async screenshot(name) {
    assert.ok((await this.page.evaluate(() => window.draw())) > 100, "the picture is blank");
    await this.page.screenshot({ path: join(ROOT, "target/playground", `${name}.png`) });
  }
}

export function surefoot(...words) {
  const command = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/surefoot");
  const { status, stdout, stderr } = spawnSync(command, words, { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** The mannequin, with its JSON changed. */
export function editedMannequin(edit) {
  const end = 20 + MANNEQUIN.readUInt32LE(12);
  const json = JSON.parse(MANNEQUIN.subarray(20, end));
  edit(json);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const glb = Buffer.concat([MANNEQUIN.subarray(0, 20), padded, MANNEQUIN.subarray(end)]);
  glb.writeUInt32LE(glb.length, 8);
  glb.writeUInt32LE(padded.length, 12);
  return glb;
}
