// How values are laid out for the C interface, on wasm32. A value of the wrong type is a TypeError that names it.

import { bytesAt, type Frame, memory, type Scalar, textAt } from "./memory.js";

const encoder = new TextEncoder();

export interface Codec<T> {
  size: number;
  align: number;
  read(address: number): T;
  write(address: number, value: T, name: string, frame: Frame): void;
  /** What it is passed as, unless that is its address. */
  pass?(value: T, name: string, frame: Frame): Scalar;
}

/** Adds to the arguments of a call. */
export type Argument = (frame: Frame) => Scalar[];

/** Where a call puts its result, and how that is read. */
export interface Result<T> {
  sizes: number[];
  read(addresses: number[]): T;
}

function refuse(name: string, wanted: string, value: unknown): never {
  const found = typeof value === "number" || value === null ? String(value) : typeof value;
  throw new TypeError(`\`${name}\` must be ${wanted}, not ${found}`);
}

function scalar<T, S extends Scalar>(
  size: number,
  read: (address: number) => T,
  store: (address: number, scalar: S) => void,
  pass: (value: T, name: string, frame: Frame) => S,
): Codec<T> {
  const write = (address: number, value: T, name: string, frame: Frame): void => {
    store(address, pass(value, name, frame));
  };
  return { size, align: size, read, write, pass };
}

function integer(type: "Uint8" | "Uint16" | "Int32" | "Uint32", size: number, least = 0): Codec<number> {
  const most = least + 2 ** (8 * size) - 1;
  return scalar(
    size,
    (address) => memory()[`get${type}`](address, true),
    (address, value: number) => memory()[`set${type}`](address, value, true),
    (value, name) =>
      Number.isInteger(value) && value >= least && value <= most
        ? value
        : refuse(name, `a whole number from ${least} to ${most}`, value),
  );
}

export const u8 = integer("Uint8", 1);
export const u16 = integer("Uint16", 2);
export const i32 = integer("Int32", 4, -(2 ** 31));
export const u32 = integer("Uint32", 4);

export const u64 = scalar(
  8,
  (address) => memory().getBigUint64(address, true),
  (address, value: bigint) => memory().setBigUint64(address, value, true),
  (value, name) => (typeof value === "bigint" ? value : refuse(name, "one that Surefoot gave", value)),
);

export const f64 = scalar(
  8,
  (address) => memory().getFloat64(address, true),
  (address, value: number) => memory().setFloat64(address, value, true),
  (value, name) => (typeof value === "number" ? value : refuse(name, "a number", value)),
);

export const bool = scalar(
  1,
  (address) => u8.read(address) !== 0,
  (address, value: number) => memory().setUint8(address, value),
  (value, name) => (typeof value === "boolean" ? Number(value) : refuse(name, "true or false", value)),
);

export const text = scalar(
  4,
  (address): string | undefined => textAt(u32.read(address)),
  (address, value: number) => memory().setUint32(address, value, true),
  (value, name, frame) => {
    if (value === undefined) return 0;
    if (typeof value !== "string" || value.includes("\0")) refuse(name, "a string with no NUL", value);
    return frame.copy(encoder.encode(value));
  },
);

/** What the library only gives. */
function output<T>(size: number, read: (address: number) => T): Codec<T> {
  return { size, align: 4, read, write: (_, value, name) => refuse(name, "left out", value) };
}

export function oneOf<T>(words: T[]): Codec<T> & { words: T[] } {
  return { ...output(4, (address) => words[u32.read(address)] as T), words };
}

export function floats(count: number): Codec<number[]> {
  return output(4 * count, (address) => Array.from(new Float32Array(memory().buffer, address, count)));
}

type Fields<T> = Record<keyof T & string, Codec<unknown>>;

function layOut<T>(codecs: Fields<T>, isOptional: boolean): Codec<T> {
  const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;
  let end = 0;
  const fields = Object.entries<Codec<unknown>>(codecs).map(([key, codec]) => {
    const offset = roundUp(end, codec.align);
    end = offset + codec.size;
    return { key, codec, offset };
  });
  const align = Math.max(...fields.map((field) => field.codec.align));
  return {
    size: roundUp(end, align),
    align,
    read(address) {
      const value: Record<string, unknown> = {};
      for (const { key, codec, offset } of fields) value[key] = codec.read(address + offset);
      return value as T;
    },
    write(address, value, name, frame) {
      const shape = (): string => `{ ${Object.keys(codecs).join(", ")} }`;
      if (typeof value !== "object" || value === null || Array.isArray(value)) refuse(name, shape(), value);
      const stray = isOptional ? Object.keys(value).find((key) => !(key in codecs)) : undefined;
      if (stray !== undefined) throw new TypeError(`\`${name}\` has no \`${stray}\`; it takes ${shape()}`);
      for (const { key, codec, offset } of fields) {
        const field = (value as Record<string, unknown>)[key];
        if (field !== undefined || !isOptional) codec.write(address + offset, field, `${name}.${key}`, frame);
      }
    },
  };
}

export function struct<T>(codecs: Fields<T>): Codec<T> {
  return layOut(codecs, false);
}

/** A struct whose fields are zeros if they are left out. */
export function options<T>(codecs: Fields<T>): Codec<T> {
  return layOut(codecs, true);
}

/** A path, and what that file holds. */
export type File = [path: string, contents: Uint8Array | ArrayBuffer | string];

export const file: Codec<File> = {
  size: 12,
  align: 4,
  read: (address) => [textAt(u32.read(address)), bytesAt(u32.read(address + 4), u32.read(address + 8))],
  write(address, [path, contents], name, frame) {
    let bytes = typeof contents === "string" ? encoder.encode(contents) : contents;
    if (bytes instanceof ArrayBuffer) bytes = new Uint8Array(bytes);
    if (!(bytes instanceof Uint8Array)) refuse(path, "a string, an ArrayBuffer or a Uint8Array", contents);
    text.write(address, path, name, frame);
    u32.write(address + 4, frame.copy(bytes), name, frame);
    u32.write(address + 8, bytes.length, name, frame);
  },
};

export function value<T>(name: string, codec: Codec<T>, value: T): Argument {
  return (frame) => {
    if (codec.pass) return [codec.pass(value, name, frame)];
    const address = frame.allocate(codec.size);
    codec.write(address, value, name, frame);
    return [address];
  };
}

export function array<T>(name: string, codec: Codec<T>, items: ArrayLike<T>): Argument {
  return (frame) => {
    const count = (items as ArrayLike<T> | undefined)?.length ?? refuse(name, "an array", items);
    if (items instanceof Uint8Array && codec.size === 1) return [frame.copy(items), count];
    const address = frame.allocate(codec.size * count);
    for (let index = 0; index < count; index++) {
      codec.write(address + index * codec.size, items[index] as T, `${name}[${index}]`, frame);
    }
    return [address, count];
  };
}

export const nothing: Result<void> = { sizes: [], read: () => undefined };

export function result<T>(codec: Codec<T>): Result<T> {
  return { sizes: [codec.size], read: ([address = 0]) => codec.read(address) };
}

function loan<T>(read: (first: number, count: number) => T): Result<T> {
  return { sizes: [4, 4], read: ([first = 0, count = 0]) => read(u32.read(first), u32.read(count)) };
}

export function lent<T>(codec: Codec<T>): Result<NonNullable<T>[]> {
  return loan((first, length) => Array.from({ length }, (_, index) => codec.read(first + index * codec.size)!));
}

export const lentBytes = loan((first, count) => bytesAt(first, count).slice());
