// What the course is made of.

import { DoubleSide, MeshLambertMaterial, type MeshLambertMaterialParameters } from "three";

import type { Look } from "../play/course.js";

/** Seconds of play, which move the water. */
export const waterTime = { value: 0 };

/** `shading` is GLSL that may change `diffuseColor`. It knows the point's `place` in the world. */
function shaded(parameters: MeshLambertMaterialParameters, shading: string): MeshLambertMaterial {
  const material = new MeshLambertMaterial(parameters);
  const shared = "varying vec3 place; uniform float time;\n";
  material.customProgramCacheKey = () => shading;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.time = waterTime;
    const passOn = "place = (modelMatrix * vec4(position, 1.0)).xyz;";
    shader.vertexShader = shared + shader.vertexShader.replace("#include <begin_vertex>", `$&\n${passOn}`);
    shader.fragmentShader = shared + shader.fragmentShader.replace("#include <color_fragment>", `$&\n${shading}`);
  };
  return material;
}

/** Walls darken toward the ground, and below it. */
const DARK_FOOT = `float foot = place.y < 0.0 ? 0.65 + 0.08 * place.y : mix(0.72, 1.0, smoothstep(0.0, 1.1, place.y));
  diffuseColor.rgb *= mix(foot, 1.0, side.y);`;

/** Lines so many metres apart, by which feet can be seen to hold. `more` shading follows. */
function ruled(color: string, spacing: number, contrast: number, more = DARK_FOOT): MeshLambertMaterial {
  return shaded(
    { color },
    `vec3 side = abs(normalize(cross(dFdx(place), dFdy(place))));
    vec2 cell = (side.y > 0.5 ? place.xz : side.x > 0.5 ? place.zy : place.xy) / ${spacing.toFixed(2)};
    vec2 blur = fwidth(cell);
    vec2 line = 1.0 - smoothstep(vec2(0.0), 0.006 + 1.2 * blur, 0.5 - abs(fract(cell) - 0.5));
    float ink = max(line.x, line.y) * (1.0 - smoothstep(0.02, 0.25, max(blur.x, blur.y)));
    diffuseColor.rgb *= 1.0 + ${contrast.toFixed(2)} * ink;
    ${more}`,
  );
}

export const LOOKS: Record<Look, MeshLambertMaterial> = {
  ground: ruled("#6f859c", 1, 0.45),
  tiles: ruled("#cfeaf0", 0.25, -0.2),
  stone: ruled("#f1efec", 1, -0.08),
  ledge: ruled("#3aa89c", 1, 0.15),
  glass: new MeshLambertMaterial({
    color: "#bfe6f5",
    transparent: true,
    opacity: 0.22,
    depthWrite: false,
  }),
};

/** For a level that has no materials. Its floors are as the course's. */
export const BARE_LEVEL = ruled(
  "#e4e1dc",
  1,
  -0.2,
  "diffuseColor.rgb *= mix(vec3(1.0), vec3(0.26, 0.37, 0.5), side.y * side.y);",
);
Object.assign(BARE_LEVEL, { flatShading: true, side: DoubleSide });

export const MOVER = new MeshLambertMaterial({ color: "#f58a2c" });
export const STEEL = new MeshLambertMaterial({ color: "#39434f" });

export const WATER_SURFACE = shaded(
  { color: "#1ea5c9", transparent: true, opacity: 0.66, depthWrite: false },
  `vec2 at = place.xz * 2.2;
  at += 0.6 * sin(at.yx * 1.3 + time * 0.9) + 0.3 * sin(at.yx * 2.9 - time * 1.3);
  float glint = pow(1.0 - abs(sin(at.x) * 0.5 + sin(at.y) * 0.5), 10.0);
  diffuseColor.rgb += 0.16 * glint;`,
);
