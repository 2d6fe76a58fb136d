import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { editedMannequin, MANNEQUIN, open, PHONE, surefoot } from "./page.js";

const CORPUS = process.env.SUREFOOT_CORPUS;

function assertNear(found, expected, within = 0.3) {
  const isNear = Object.entries(expected).every(([axis, value]) => Math.abs(found[axis] - value) <= within);
  assert.ok(isNear, `${JSON.stringify(found)} is not near ${JSON.stringify(expected)}`);
}

async function drag(page, [x, y], [right, down]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 4 });
  await page.mouse.up();
}

async function middleOf(page, id) {
  const { x, y, width, height } = await page.locator(`#${id}`).boundingBox();
  return [x + width / 2, y + height / 2];
}

test("it ducks into the tunnel, and stands once the roof is dragged up", async (t) => {
  const player = await open(t);
  await player.screenshot("opening");
  await player.hold(["w", "c"], 4.2);
  await player.playUntil("stance_blocked", 1);
  assert.equal(await player.text("stance"), "crouch");

  await drag(player.page, [400, 700], [240, -30]);
  await player.page.mouse.wheel(0, -1);
  await player.page.getByText("Core", { exact: true }).click();
  await player.play(0.5);
  await player.screenshot("tunnel");

  await drag(player.page, await middleOf(player.page, "roof-handle"), [0, -130]);
  await player.play(1.5);
  assert.ok(parseFloat(await player.text("roof-height")) > 1.8);
  assert.equal(await player.text("stance"), "stand");
  await player.assertItsScenarioPasses();
});

test("the stairs, the water, the ledges, the ladder and the lift all work", async (t) => {
  const player = await open(t);
  const restart = async () => {
    await player.assertItsScenarioPasses();
    await player.page.keyboard.press("r");
    await player.play(0.25);
  };
  await player.hold(["a"], 3.5);
  await player.hold(["w"], 3);
  await player.screenshot("stairs");
  await player.hold(["w"], 2);
  assertNear(await player.position(), { y: 2.1 });

  await restart();
  await player.hold(["d", "Shift"], 1.8);
  await player.hold(["w"], 4);
  assert.equal(await player.text("mode"), "swim");
  await player.screenshot("water");

  await restart();
  await player.hold(["d"], 2.1);
  await player.hold(["w", "Shift"], 2);
  await player.hold(["w", "Space"], 0.5);
  await player.screenshot("ledge");
  await player.play(1.5);
  assertNear(await player.position(), { y: 1.3 });

  await restart();
  await player.hold(["a"], 1.2);
  await player.hold(["w", "Shift"], 1.8);
  await player.hold(["d"], 0.75);
  await player.hold(["w"], 3);
  assert.equal(await player.text("mode"), "ladder");
  await player.screenshot("ladder");

  await restart();
  await player.hold(["a"], 2.05);
  await player.hold(["w", "Shift"], 2);
  await player.play(8.5);
  await player.hold(["w"], 2.3);
  await player.play(5);
  assertNear(await player.position(), { y: 4.2 });
  await player.screenshot("lift");
  await player.assertItsScenarioPasses();
});

test("one who walks off the edge is put back", async (t) => {
  const player = await open(t);
  await player.hold(["s", "Shift"], 2);
  await player.play(2.5);
  assertNear(await player.position(), { x: 0, y: 0, z: 0 }, 1);
  await player.assertItsScenarioPasses();
});

test("time slows, stops and goes back, even in the middle of a route", async (t) => {
  const player = await open(t);
  const { page } = player;
  const clock = async () => parseFloat(await player.text("clock"));
  const timeIn = async (seconds) => -(await clock()) + (await player.play(seconds), await clock());
  await page.keyboard.press("t");
  assert.ok(Math.abs((await timeIn(2)) - 0.5) < 0.03);
  await page.click("#rate", { clickCount: 2 });
  await page.click("#pause");
  assert.equal(await timeIn(1), 0);

  // The top of the first ledge.
  await page.mouse.click(690, 230);
  await player.play(1.5);
  const [then, place] = [await page.inputValue("#scrub"), await player.position()];
  await player.screenshot("route");
  await player.playUntil("arrived", 10);
  const goal = await player.position();
  assertNear(goal, { y: 1.3 });

  await page.fill("#scrub", then);
  await player.play(0.25);
  assert.deepEqual(await player.position(), place);
  assert.doesNotMatch(await player.text("events"), /arrived/);
  await player.assertItsScenarioPasses();
  await page.keyboard.press("p");
  await player.playUntil("arrived", 10);
  assertNear(await player.position(), goal, 0.1);

  await page.fill("#scrub", then);
  await page.keyboard.press("p");
  await player.hold(["a", "f"], 1);
  await player.assertItsScenarioPasses();
});

test("the level check's findings can be stepped through", async (t) => {
  const player = await open(t);
  await player.page.click("#check");
  await player.page.locator("#finding").waitFor();
  const titles = [];
  for (const kind of ["leak", "trap", "low-opening"]) {
    titles.push(await player.text("finding-title"));
    await player.play(1);
    await player.screenshot(kind);
    await player.page.click("#next-finding");
  }
  assert.deepEqual(titles, ["1 of 3: leak", "2 of 3: trap", "3 of 3: low opening"]);
});

test("a setting takes effect where the character is, and is in both downloads", async (t) => {
  const player = await open(t);
  await player.hold(["w"], 1);
  await player.page.fill("#crouch_height", "1.5");
  await player.page.getByText("1.50 crouched").waitFor({ state: "attached" });
  await player.play(0.1);
  assertNear(await player.position(), { z: 1.5 });
  await player.hold(["w", "c"], 4);
  assert.ok((await player.position()).z < 3);
  await player.assertItsScenarioPasses();
  const facts = JSON.parse(surefoot("inspect", await player.download("save-character"), "--json"));
  assert.equal(facts.crouch.height, 1.5);
});

test("one who is retuned under the roof starts again outside", async (t) => {
  const player = await open(t);
  await player.hold(["w", "c"], 3.5);
  await player.page.fill("#width", "0.4");
  await player.page.getByText("0.40 wide").waitFor({ state: "attached" });
  await player.play(0.5);
  assertNear(await player.position(), { x: 0, y: 0, z: 0 }, 0);
  assert.equal(await player.text("events"), "");
});

test("a gamepad moves it, makes it jump and turns the camera", async (t) => {
  const player = await open(t);
  const hold = async (axes, button, seconds) => {
    const pad = { axes, buttons: [0, 1, 2].map((index) => ({ pressed: index === button })) };
    await player.page.evaluate((pad) => (navigator.getGamepads = () => [null, pad]), pad);
    await player.play(seconds);
  };
  await hold([0.05, 0, 1, 0], -1, 0.7);
  assertNear(await player.position(), { x: 0, z: 0 }, 0);
  await hold([0, -1, 0, 0], 0, 1);
  assertNear(await player.position(), { x: -4, z: 0 }, 1);
  assert.match(await player.text("events"), /jumped/);
  await hold([0, 0, 0, 0], 1, 2);
  assert.equal(await player.text("stance"), "crouch");
  await player.assertItsScenarioPasses();
});

test("on a phone, two thumbs take it into the tunnel, and the tools are a tap away", async (t) => {
  const player = await open(t, PHONE);
  const { page } = player;
  await player.screenshot("phone");
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...places) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
  const [[x, y], crouch] = [await middleOf(page, "stick"), await middleOf(page, "touch-crouch")];
  await touch("touchStart", [x, y - 50]);
  await touch("touchStart", [x, y - 50], crouch);
  await player.play(3.5);
  await touch("touchEnd");
  await player.playUntil("stance_blocked", 1);
  assertNear(await player.position(), { x: 0, z: 3.8 });

  await page.touchscreen.tap(195, 540);
  await player.playUntil("arrived", 10);
  await page.tap("#touch-jump");
  await player.playUntil("jumped", 0.5);
  await page.tap("#panel-toggle");
  await player.play(1);
  await player.screenshot("phone-tools");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await player.assertItsScenarioPasses();
});

test("a dropped model shows its guesses, and its names stay text", async (t) => {
  const player = await open(t);
  const markup = `<img src=x onerror="alert(1)">`;
  const model = editedMannequin((json) => {
    json.animations.find((clip) => clip.name === "Punch").name = `Punch${markup}`;
    json.scenes[0].nodes = [json.nodes.push({ scale: [100, 100, 100], children: json.scenes[0].nodes }) - 1];
  });
  await player.drop("character", `${markup}.glb`, model);
  await player.notice("is the character now");
  await player.hold(["f"], 0.1);
  await player.playUntil(markup, 3);
  assert.match(await player.text("facts"), /scale0\.01/);
  assert.equal(await player.text("character-name"), `${markup}.glb`);
  assert.equal(await player.page.locator("img").count(), 0);
  await player.screenshot("dropped");
  await player.assertItsScenarioPasses();
});

test("a bad file gets a plain message, and play goes on", async (t) => {
  const player = await open(t);
  const remote = editedMannequin((json) => (json.buffers[0].uri = "https://example.invalid/mesh.bin"));
  const statue = editedMannequin((json) => {
    json.nodes.forEach((node) => delete node.skin);
    json.skins = json.animations = undefined;
  });
  for (const [part, name, bytes, message] of [
    ["character", "notes.txt", "hello", /is no \.glb or \.vrm file/],
    ["character", "empty.glb", "", /empty/],
    ["character", "cut.glb", MANNEQUIN.subarray(0, 9000), /cut short/],
    ["character", "remote.glb", remote, /is a URL/],
    ["character", "statue.glb", statue, /has no skeleton/],
    ["level", "words.glb", "hello", /glTF/],
  ]) {
    await player.drop(part, name, bytes);
    assert.match(await player.notice(name), message);
  }
  await player.hold(["w"], 1);
  assertNear(await player.position(), { z: 1.5 });
  assert.equal(await player.text("character-name"), "The mannequin");
});

test("real rigs play on a real map", { skip: !CORPUS && "needs SUREFOOT_CORPUS" }, async (t) => {
  const player = await open(t);
  await player.drop("level", "zdm2.glb", readFileSync(join(CORPUS, "levels/zdm2.glb")));
  await player.notice("is the level now");
  const rigs = { "knight.glb": "rigs/KayKit_Knight.glb", "avatar.vrm": "conventions/vrm0.glb" };
  for (const [name, path] of Object.entries(rigs)) {
    await player.drop("character", name, readFileSync(join(CORPUS, path)));
    await player.notice(`${name} is the character now`);
    await player.play(0.5);
    await player.page.mouse.click(560, 480);
    await player.playUntil("arrived", 20);
    await player.hold(["s"], 0.6);
    await player.screenshot(`map-${name}`);
    await player.assertItsScenarioPasses();
  }
});
