// Calling the C interface.

import { type Functions, GoapResult } from "./abi.js";
import { type ErrorCode, GoapError } from "./error.js";
import { allocate, bytesAt, setInstance, textAt, u32, utf8, wasm } from "./memory.js";

/** Room for the largest struct that a call gives. */
const RESULT_BYTES = 128;
/** Most lists fit, and the others take a second call. */
const USUAL_LENGTH = 64;

let resultBuffer: number | undefined;
/** What a callback threw during the present call. */
let thrown: ErrorOptions | undefined;

const numbers = new Map<string, number>();
const texts = new Map<number, string>();

/** Makes a call that returns a `GoapResult`, and throws if that is a failure. */
export function call<Name extends keyof Functions>(name: Name, ...args: Parameters<Functions[Name]>): void {
  const result = callForNumber(name, ...args);
  const options = thrown;
  thrown = undefined;
  if (result === 0) return;
  const line = wasm().goap_error_line();
  const location = line ? { file: textAt(wasm().goap_error_file()), line, column: wasm().goap_error_column() } : undefined;
  const code = GoapResult[result] as ErrorCode;
  throw new GoapError(code, textAt(wasm().goap_error_message()), { ...(code === "callbackFailed" && options), location });
}

function callForNumber<Name extends keyof Functions>(name: Name, ...args: Parameters<Functions[Name]>): number {
  const exports = wasm();
  const copies: [pointer: number, size: number][] = [];
  const raw = args.map((arg: unknown) => {
    if (!(arg instanceof Uint8Array)) return arg;
    const pointer = allocate(arg.length);
    copies.push([pointer, arg.length]);
    bytesAt(pointer, arg.length).set(arg);
    return pointer;
  });
  try {
    return Reflect.apply(exports[name], undefined, raw);
  } catch (cause) {
    // A TypeError comes from converting an argument, before the library has been entered.
    if (cause instanceof TypeError) throw new GoapError("badArgument", cause.message, { cause });
    // WebAssembly cannot unwind, so the library's memory may now be in any state.
    const error = cause instanceof GoapError ? cause : new GoapError("internal", `goap-kit has stopped: ${cause}`, { cause });
    setInstance(error);
    copies.length = 0;
    throw error;
  } finally {
    for (const [pointer, size] of copies) exports.web_free(pointer, size);
  }
}

/** Tells the library that a callback threw, and gives the code for that callback to return. */
export function fail(cause: unknown): number {
  thrown = { cause };
  return callForNumber("goap_fail", utf8(messageOf(cause).replaceAll("\0", "\uFFFD")));
}

/** Anything can be thrown, and reading it must not throw into the library. */
function messageOf(cause: unknown): string {
  try {
    return String(cause instanceof Error ? cause.message : cause);
  } catch {
    return "it threw something that has no message";
  }
}

/** Reads what a call writes through a pointer. It writes last, so nested calls can share the buffer. */
export function give<T>(read: (at: number) => T, write: (at: number) => void): T {
  resultBuffer ??= allocate(RESULT_BYTES);
  write(resultBuffer);
  return read(resultBuffer);
}

export function giveText(write: (at: number) => void): string {
  return give((at) => textAt(u32(at)), write);
}

/** Reads a list whose items have `size` bytes each. */
export function giveList<T>(size: number, read: (at: number) => T, write: (buffer: number, capacity: number, count: number) => void): T[] {
  const attempt = (capacity: number): T[] => {
    const buffer = allocate(capacity * size);
    try {
      const count = give(u32, (at) => write(buffer, capacity, at));
      return count > capacity ? attempt(count) : Array.from({ length: count }, (_, index) => read(buffer + index * size));
    } finally {
      wasm().web_free(buffer, capacity * size);
    }
  };
  return attempt(USUAL_LENGTH);
}

/** The `GoapName` of this text. */
export function intern(text: string): number {
  const name = numbers.get(text) ?? callForNumber("goap_name", utf8(text));
  numbers.set(text, name);
  return name;
}

/** The text of the `GoapName` at this address, which is "" for none. */
export function nameAt(at: number): string {
  const name = u32(at);
  const text = texts.get(name) ?? textAt(wasm().goap_name_text(name));
  texts.set(name, text);
  return text;
}

/** The name of the enum constant at this address. */
export function constantAt<Name>(names: readonly Name[], at: number): Name {
  return names[u32(at)] as Name;
}

/** The number of an enum constant. */
export function constant<Name extends string>(names: readonly Name[], name: Name): number {
  if (names.includes(name)) return names.indexOf(name);
  throw new GoapError("badArgument", `expected one of ${names.join(", ")}; found ${String(name)}`);
}

/** An amount as a `uint64_t`. Infinity is the largest. */
export function amount(number: number): bigint {
  if (typeof number !== "number" || !(number >= 0)) throw new GoapError("badArgument", `expected a number from 0 up, found ${number}`);
  return number >= 2 ** 64 ? 2n ** 64n - 1n : BigInt(Math.ceil(number));
}
