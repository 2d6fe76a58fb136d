// The level that the page opens on, in metres. A character at yaw 0 faces +Z, with +X to its left.

export type Triple = [number, number, number];

export interface Bounds {
  min: Triple;
  max: Triple;
}

export type Look = "ground" | "tiles" | "stone" | "ledge" | "glass";

export interface Block extends Bounds {
  look: Look;
}

function block(look: Look, [x0, x1]: number[], [y0, y1]: number[], [z0, z1]: number[]): Block {
  return { look, min: [x0, y0, z0] as Triple, max: [x1, y1, z1] as Triple };
}

export const BOTTOM = -4.5;
const ground = (x: number[], z: number[], top = 0): Block => block("ground", x, [BOTTOM, top], z);

const island = [
  ground([-4.75, 13], [-6, 17]),
  ground([-13, -11.25], [-6, 17]),
  ground([-11.25, -4.75], [-6, 1.75]),
  ground([-11.25, -4.75], [9.25, 12.5]),
  ground([-11.25, -4.75], [14.5, 17]),
  // Around a pit, which the level check finds to be a trap.
  ground([-11.25, -9.5], [12.5, 14.5]),
  ground([-7.5, -4.75], [12.5, 14.5]),
  ground([-9.5, -7.5], [12.5, 14.5], -4),
];

const pool = [
  block("tiles", [-11, -5], [BOTTOM, -2.4], [2, 9]),
  block("tiles", [-11.25, -11], [BOTTOM, 0], [1.75, 9.25]),
  block("tiles", [-5, -4.75], [BOTTOM, 0], [1.75, 9.25]),
  block("tiles", [-11, -5], [BOTTOM, 0], [1.75, 2]),
  block("tiles", [-11, -5], [BOTTOM, 0], [9, 9.25]),
];

const tunnel = [
  block("glass", [-1.1, -1], [0, 2.5], [3.2, 5.8]),
  block("glass", [1, 1.1], [0, 2.5], [3.2, 5.8]),
  ...[-1.2, 1].flatMap((x) => [3, 5.8].map((z) => block("stone", [x, x + 0.2], [0, 2.6], [z, z + 0.2]))),
];

const stairs = Array.from({ length: 11 }, (_, step) =>
  block("stone", [4, 6.5], [0, (175 * (step + 1)) / 1000], [(27 + 3 * step) / 10, (30 + 3 * step) / 10]),
);

// Its door is a little too low, which the level check finds too.
const showcase = [
  block("glass", [8, 8.1], [0, 2.2], [13, 16]),
  block("glass", [11.4, 11.5], [0, 2.2], [13, 16]),
  block("glass", [8.1, 11.4], [0, 2.2], [15.9, 16]),
  block("stone", [8.1, 9.1], [0, 2.2], [13, 13.2]),
  block("stone", [10.4, 11.4], [0, 2.2], [13, 13.2]),
  block("stone", [9.1, 10.4], [1, 2.2], [13, 13.2]),
  block("stone", [7.9, 11.6], [2.2, 2.35], [12.9, 16.1]),
];

export const BLOCKS: Block[] = [
  ...island,
  ...pool,
  ...tunnel,
  ...stairs,
  ...showcase,
  block("stone", [4, 9], [0, 2.1], [6, 9.5]), // the terrace
  block("stone", [-2, 2], [0, 4.2], [11, 15]), // the tower
  block("ledge", [-4.2, -2], [0, 1.3], [7.5, 9.75]),
  block("ledge", [-4.2, -2], [0, 2.6], [9.75, 13]),
];

export const RAMP = {
  vertices: [7, 9].flatMap((x): Triple[] => [
    [x, 0, 1],
    [x, 2.1, 6],
    [x, 0, 6],
  ]),
  triangles: [
    [0, 1, 3],
    [3, 1, 4],
    [0, 2, 1],
    [3, 4, 5],
  ],
};

export const WATER: Bounds = { min: [-11, -2.4, 2], max: [-5, -0.3, 9] };
export const LADDER: Bounds = { min: [0.4, 0, 10.9], max: [1, 4.2, 11] };
export const RUNG_SPACING = 0.3;

/** Movers are in their own frames. The roof's origin is as high as the tunnel. */
export const ROOF: Bounds = { min: [-1, 0, 3], max: [1, 0.2, 6] };
export const ROOF_HEIGHTS = { least: 0.6, first: 1.3, most: 2.3 };
export const LIFT: Bounds = { min: [2.05, -0.15, 11.5], max: [4.05, 0, 13.5] };

/** Words on the floor, each with its X and Z. */
export const SIGNS: [string, number, number][] = [
  ["Tunnel", 0, 2.2],
  ["Stairs", 5.25, 1.9],
  ["Water", -8, 1],
  ["Ledge", -3.1, 6.7],
  ["Ladder", 0.7, 10],
  ["Lift", 3.05, 10.7],
];

/** What has a mask stops characters, but not the camera's cast. */
const SEE_THROUGH = { mask: [0] };

/** As the `level` of a scenario. */
export function courseTable(roofHeight: number): object {
  const solid = (block: Block): object => {
    const { min, max, look } = block;
    return { min, max, ...((look === "glass" || tunnel.includes(block)) && SEE_THROUGH) };
  };
  const path = [{ time: 1.5 }, { time: 5.5, at: [0, 4.2, 0] }, { time: 7 }];
  return {
    mesh: [...BLOCKS.map(solid), RAMP],
    ladder: [{ ...LADDER, rung_spacing: RUNG_SPACING }],
    water: [WATER],
    mover: [
      { name: "roof", ...ROOF, at: [0, roofHeight, 0], ...SEE_THROUGH },
      { name: "lift", ...LIFT, at: [0, 0.16, 0], path, repeat: "ping_pong", smooth: true, on_crush: "reverse" },
    ],
  };
}
