// The library's instance, and its memory.

export type Scalar = number | bigint;

interface Exports {
  memory: WebAssembly.Memory;
  sf_last_error: () => number;
  sf_wasm_allocate: (words: number) => number;
  sf_wasm_free: (first: number, words: number) => void;
  sf_wasm_listener: () => number;
}

export type Library = Exports & Record<string, unknown>;
export type Export = (...args: Scalar[]) => number;

const WORD = 8;
const MOST_WORDS = 2 ** 28;

const decoder = new TextDecoder();

let instance: Library | undefined;
let view = new DataView<ArrayBufferLike>(new ArrayBuffer(0));

/** Hears the address of an event. A tick sets it for its own length. */
export const listener: { hear?: (event: number) => void } = {};

export async function instantiate(bytes: BufferSource): Promise<void> {
  const imports = { surefoot: { hear: (event: number) => listener.hear?.(event >>> 0) } };
  const made = await WebAssembly.instantiate(bytes, imports);
  // Of two calls at once the first wins, since the other's would not know its handles.
  instance ??= made.instance.exports as Library;
}

export function isReady(): boolean {
  return instance !== undefined;
}

export function library(): Library {
  if (!instance) throw new Error("Surefoot is not loaded; first `await init()`");
  return instance;
}

/** It is not to be kept: when the memory grows, its buffer is replaced. */
export function memory(): DataView {
  const buffer = library().memory.buffer;
  if (view.buffer !== buffer) view = new DataView(buffer);
  return view;
}

export function bytesAt(address: number, length?: number): Uint8Array {
  return new Uint8Array(library().memory.buffer, address, length);
}

export function textAt(address: number): string {
  const rest = bytesAt(address);
  return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

/** The memory for one call's arguments and result. */
export class Frame {
  readonly #blocks: [address: number, words: number][] = [];

  /** Returns the address of so many zeros. */
  allocate(bytes: number): number {
    const words = Math.ceil(bytes / WORD);
    const address = words < MOST_WORDS ? library().sf_wasm_allocate(words) >>> 0 : 0;
    if (address === 0) throw new RangeError(`there is no room for ${bytes} bytes; give less at a time`);
    this.#blocks.push([address, words]);
    return address;
  }

  /** Returns the address of the copy, which is followed by a NUL. */
  copy(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length + 1);
    bytesAt(address).set(bytes);
    return address;
  }

  free(): void {
    for (const [address, words] of this.#blocks) library().sf_wasm_free(address, words);
  }
}
