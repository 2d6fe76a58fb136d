import assert from "node:assert/strict";
import { test } from "node:test";

import { CharacterDef, Follower, Pose, Shape, Snapshot, World } from "surefoot";

import { at, DT, field, read, run } from "./support.js";

const mannequin = CharacterDef.mannequin();
const near = (found, expected) => assert.ok(Math.abs(found - expected) < 0.05, `${found} is not ${expected}`);

test("a character from bytes has its settings, and climbs and swims", () => {
  const files = { "héros.toml": "model = 'a.glb'\nheight = 1.5", "a.glb": read("assets/mannequin.glb") };
  const world = field();
  const hero = world.spawn(CharacterDef.load("héros.toml", files), at(0, 0, 0));
  near(hero.state().core.max.y, 1.5);
  world.addObject(Shape.box(at(-2, 0, 2), at(2, 5, 3)));
  const ladder = world.addZone({ kind: "ladder", bounds: { min: at(-0.3, 0, 1.9), max: at(0.3, 5, 2) } });
  hero.move(0, 1.5);
  assert.equal(run(world, 120).find((event) => event.kind === "mode_entered").name, "ladder");
  world.removeZone(ladder);
  world.addZone({ kind: "water", bounds: { min: at(-6, 0, -6), max: at(6, 4, 6) } });
  run(world, 60);
  assert.equal(hero.state().mode, "swim");
});

test("a lift carries it into a trigger, and casts say what they hit", () => {
  const world = World.empty();
  world.setTerrain(at(4, 0, 0), 4, new Float32Array([1, 1, 1, 2, 2, 2]), 3);
  const deck = Shape.mesh([at(-2, 0, -2), at(0, 0, 2), at(2, 0, -2)], new Uint16Array([0, 1, 2]));
  const path = [0, 1].map((time) => ({ time, placement: { position: at(0, 2 * time, 0) } }));
  const lift = world.addMover(deck, path, { onCrush: "go_on", isSmooth: true }, { surface: 7 });
  const trigger = world.addSphereTrigger(at(0, 3.5, 0), 0.5);
  const hero = world.spawn(mannequin, at(0, 0.01, 0));
  assert.ok(run(world, 90).some((event) => event.trigger === trigger && event.character === hero.id));
  near(lift.placement().position.y, 2);

  const down = (x, z, targets) => world.castRay(at(x, 9, z), at(0, -9, 0), targets);
  near(down(11, 2).point.y, 1.5);
  assert.equal(down(0, 0).character, hero.id);
  assert.deepEqual([down(0, 0, { except: hero.id }).mover, down(0, -1).surface], [lift.id, 7]);
  assert.equal(down(0, 0, { ignoredLayers: 0xffffffff, ignoresScenery: true }), undefined);
  assert.equal(mannequin.joints[world.bonesInSphere(at(0, 3.8, 0), 0.3)[0].joint].name, "Head");
});

test("a clip that a listener chains begins in the same tick", () => {
  const world = field();
  const hero = world.spawn(mannequin, at(0, 0, 0));
  const playing = () => mannequin.clips[hero.state().action]?.name;
  hero.play("Punch", { speed: 2 });
  while (playing() === "Punch") {
    world.tick(DT, (event) => event.kind === "clip_finished" && world.character(event.character).play("Kick"));
  }
  assert.equal(playing(), "Kick");
});

test("commands give any input, and a pose shows it with no copy", () => {
  const world = field();
  const hero = world.spawn(mannequin, at(0, 0, 0));
  hero.input({ teleport: [1, 0, 2] }, { face: 1.5 }, { stance: "crouch" });
  run(world, 60);
  const pose = new Pose().write(hero);
  near(pose.position.z, 2);
  near(pose.yaw, 1.5);
  const matrices = pose.matrices;
  assert.ok(matrices[16 + 13] < 0.7);
  near(matrices[16 + 13], pose.locals(mannequin)[1].translation[1]);
  assert.ok(matrices.buffer === pose.matrices.buffer && matrices.byteOffset === pose.matrices.byteOffset);
});

test("each command in the manual is taken", () => {
  const settings = "moves = ['dash', 'prone']\n[parameters]\nattack = 0";
  const hero = field().spawn(CharacterDef.load("a.toml", { "a.toml": settings }), at(0, 0, 0));
  const rows = read("docs/c.md").toString().split("| Kind | Examples |")[1].split("\n\n")[0];
  const commands = Array.from(rows.matchAll(/`(.+?)`/g), (match) => JSON.parse(match[1]));
  assert.ok(commands.length > 10);
  hero.input(...commands);
  run(hero.world, 1);
  assert.ok(hero.state().isDown);
});

test("a follower takes the route round a wall, and a save of that plays on to the bit", () => {
  const world = field();
  world.addObject(Shape.box(at(-6, 0, 1), at(2, 4, 1.5)));
  assert.ok(world.findRoute(mannequin, at(0, 0, 0), at(0, 0, 3)).some((corner) => corner.position.x > 2));
  const hero = world.spawn(mannequin, at(0, 0, 0));
  const follower = new Follower(at(0, 0, 3), 3);
  for (let tick = 0; tick < 600 && follower.steer(hero, DT) === "going"; tick++) world.tick(DT);
  assert.ok(hero.state().position.z > 2.5);

  const other = World.empty();
  other.restore(Snapshot.fromBytes(world.save().toBytes(), [mannequin]));
  run(world, 30);
  assert.notEqual(world.stateHash(), other.stateHash());
  run(other, 30);
  assert.equal(world.stateHash(), other.stateHash());
});

test("an exception in a listener leaves the world usable", () => {
  const worlds = [field(), field()];
  for (const world of worlds) world.spawn(mannequin, at(0, 0, 0)).play("Punch");
  const thrown = [];
  for (let tick = 0; tick < 120; tick++) {
    try {
      worlds[0].tick(DT, (event) => {
        throw event.clipName;
      });
    } catch (name) {
      thrown.push(name);
    }
    worlds[1].tick(DT, () => {});
  }
  assert.ok(thrown.includes("Punch"));
  assert.equal(worlds[0].stateHash(), worlds[1].stateHash());
});

test("a mistake throws with its cause, and changes nothing", () => {
  const world = field();
  const hero = world.spawn(mannequin, at(0, 0.2, 0));
  const before = world.stateHash();
  assert.throws(() => hero.play("Punhc"), { name: "SurefootError", status: "unknown_name", message: /Punch/ });
  assert.throws(() => hero.move(NaN, 0), { status: "invalid_value", message: /NaN/ });
  assert.throws(() => hero.move("1", 0), /`x` must be a number/);
  assert.throws(() => hero.input({ move: [1, 0] }, "dahs"), { status: "malformed", message: /`dash`/ });
  assert.throws(() => hero.input({ face: NaN }), /`face` is NaN/);
  assert.throws(() => hero.play("Punch", { loop: true }), /no `loop`; it takes .*loops/);
  assert.throws(() => world.spawn(mannequin, [0, 0, 0]), /`position` must be { x, y, z }/);
  assert.throws(() => world.spawn(new Pose(), at(0, 0, 0)), { status: "stale_handle" });
  assert.throws(() => Shape.mesh([at(0, 0, 0)], [0, 0, -1]), /`indices\[2\]`/);
  assert.throws(() => CharacterDef.load("a.toml", { "a.toml": "\nhieght = 2" }), /a\.toml:2/);
  assert.throws(() => CharacterDef.load("a.glb", { "a.glb": new ArrayBuffer(9) }), { status: "malformed" });
  assert.equal(world.stateHash(), before);

  assert.throws(() => Array.from({ length: 60 }, () => world.tick(DT, () => world.tick(DT))), { status: "busy" });
  hero.despawn();
  assert.throws(() => hero.jump(), { status: "stale_handle", message: /character/ });
  world.free();
  world.free();
  assert.throws(() => world.tick(DT), { status: "stale_handle", message: /world/ });
});
