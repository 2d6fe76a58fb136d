import { init } from "surefoot";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import mannequinUrl from "../../../../assets/mannequin.glb?url";
import { Playground } from "./playground.js";
import { byId, setText } from "./ui/dom.js";

async function main(): Promise<void> {
  const [mannequin] = await Promise.all([new GLTFLoader().loadAsync(mannequinUrl), init()]);
  const playground = await Playground.open(mannequin);
  let before: number | undefined;
  const frame = (now: number): void => {
    requestAnimationFrame(frame);
    playground.frame((now - (before ?? now)) / 1000);
    before = now;
  };
  requestAnimationFrame(frame);
  byId("loading").hidden = true;
}

main().catch((error: Error) => {
  setText("loading", `The playground cannot start: ${error.message} It needs WebGL 2, and WebAssembly with SIMD.`);
});
