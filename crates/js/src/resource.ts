type Free = (handle: bigint) => void;

const forgotten = new FinalizationRegistry<[Free, bigint]>(([free, handle]) => free(handle));

/** Something of the library's. The garbage collector frees it in the end, but cannot see how large it is. */
export abstract class Resource {
  #handle: bigint;
  readonly #free: Free;

  protected constructor(handle: bigint, free: Free) {
    this.#handle = handle;
    this.#free = free;
    forgotten.register(this, [free, handle], this);
  }

  /** @internal */
  get handle(): bigint {
    return this.#handle;
  }

  /** Frees it now. To use it after that is an error. */
  free(): void {
    forgotten.unregister(this);
    this.#free(this.#handle);
    this.#handle = 0n;
  }
}

/** Files by their paths, such as `hero.glb`. The ending tells the format. */
export type Files = Record<string, Uint8Array | ArrayBuffer | string>;

/** Given none, the library would look for a disk. */
export function listOf(files: Files): [string, Files[string]][] {
  const list = Object.entries(files ?? {});
  if (list.length === 0) throw new TypeError('no files are given; give them as { "hero.glb": bytes }');
  return list;
}
