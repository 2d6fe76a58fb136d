// One call into the library.

import type { Argument, Result } from "./codecs.js";
import { type Export, Frame, library, textAt } from "./memory.js";
import { Status } from "./native.g.js";

/** A failed call, with the library's message. It has changed nothing. */
export class SurefootError extends Error {
  override readonly name = "SurefootError";

  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}

export function call<T>(symbol: string, args: Argument[], result: Result<T>): T {
  const frame = new Frame();
  try {
    const scalars = args.flatMap((argument) => argument(frame));
    const addresses = result.sizes.map((size) => frame.allocate(size));
    const status = Status.words[(library()[symbol] as Export)(...scalars, ...addresses)] ?? "panic";
    if (status !== "ok") throw new SurefootError(status, textAt(library().sf_last_error() >>> 0));
    return result.read(addresses);
  } finally {
    frame.free();
  }
}
