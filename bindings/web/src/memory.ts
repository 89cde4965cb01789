// The WebAssembly instance, and its memory.

import type { Functions } from "./abi.js";
import { GoapError } from "./error.js";

/** The C interface, and what wasm/src/lib.rs adds to it. */
export type Exports = { [Name in keyof Functions]: (...args: Raw<Parameters<Functions[Name]>>) => ReturnType<Functions[Name]> } & {
  memory: WebAssembly.Memory;
  web_start(): void;
  web_allocate(size: number): number;
  web_free(pointer: number, size: number): void;
  web_sensor(): number;
  web_behavior(): number;
  web_function(): number;
  web_supplier(): number;
  web_release(): number;
};

type Raw<Args extends unknown[]> = { [Index in keyof Args]: Args[Index] extends bigint ? bigint : number };

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

let instance: Exports | GoapError | undefined;
let view: DataView | undefined;

export function setInstance(next: Exports | GoapError): void {
  instance = next;
}

export function wasm(): Exports {
  if (instance instanceof GoapError) throw instance;
  if (!instance) throw new GoapError("notAllowed", "goap-kit has not started; call `await init()` first");
  return instance;
}

/** Growing the memory empties the old view, so ask again after every call. */
export function memory(): DataView {
  const { buffer } = wasm().memory;
  if (view?.buffer !== buffer) view = new DataView(buffer);
  return view;
}

export const u32 = (at: number): number => memory().getUint32(at, true);
export const u64 = (at: number): bigint => memory().getBigUint64(at, true);
export const f64 = (at: number): number => memory().getFloat64(at, true);

export function bytesAt(at: number, length?: number): Uint8Array {
  return new Uint8Array(wasm().memory.buffer, at >>> 0, length);
}

export function textAt(at: number): string {
  const rest = bytesAt(at);
  return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

export function allocate(size: number): number {
  const pointer = wasm().web_allocate(size) >>> 0;
  if (pointer === 0) throw new GoapError("invalidValue", `there is no memory left for ${size} bytes`);
  return pointer;
}

/** Text as C takes it. */
export function utf8(text: string): Uint8Array {
  if (typeof text !== "string") throw new GoapError("badArgument", `expected a string, found ${typeof text}`);
  if (text.includes("\0")) throw new GoapError("badArgument", "a name or setting cannot hold a NUL character");
  return encoder.encode(`${text}\0`);
}

/** A file's contents. */
export function contents(file: string | Uint8Array): Uint8Array {
  if (typeof file === "string") return encoder.encode(file);
  if (file instanceof Uint8Array) return file;
  throw new GoapError("badArgument", "a file's contents are a string or a Uint8Array");
}
