// Values, to and from the library.

import { GoapKind, GoapPoint, GoapValue } from "./abi.js";
import { constantAt, intern, nameAt } from "./calls.js";
import { GoapError } from "./error.js";
import { f64, memory, u64 } from "./memory.js";
import type { Names } from "./names.js";

/** A point in space. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/**
 * What a fact or an argument holds. A string is a symbol or an object's name, `null` is no object,
 * and an array is a set of objects. An integer is a `bigint` only where a number could not hold it exactly.
 */
export type Value = boolean | number | bigint | string | Point | null | readonly string[];

/** @internal */
export type Kind = (typeof GoapKind)[number];

/** @internal */
export const kindAt = (at: number): Kind => constantAt(GoapKind, at + GoapValue.kind);

/** @internal A set's members are asked for apart. The library cannot list those of a goal's or step's argument. */
export function valueAt(at: number, names: Names, members?: () => string[]): Value {
  const data = at + GoapValue.data;
  switch (kindAt(at)) {
    case "bool":
      return u64(data) !== 0n;
    case "int": {
      const integer = memory().getBigInt64(data, true);
      return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
    }
    case "float":
      return f64(data);
    case "symbol":
      return nameAt(data);
    case "position":
      return { x: f64(data + GoapPoint.x), y: f64(data + GoapPoint.y), z: f64(data + GoapPoint.z) };
    case "object":
      return names.of(u64(data));
    case "set":
      return members?.() ?? null;
    case "nothing":
      return null;
  }
}

/** @internal A `GoapValue`. A string is a symbol unless an object is `wanted`. */
export function encode(value: Value, names: Names, wanted: () => Kind): Uint8Array {
  const [view, data] = [new DataView(new ArrayBuffer(GoapValue.size)), GoapValue.data];
  let kind: Kind;
  if (typeof value === "boolean") {
    kind = "bool";
    view.setBigInt64(data, value ? 1n : 0n, true);
  } else if (typeof value === "bigint" || (typeof value === "number" && Number.isSafeInteger(value))) {
    if (BigInt.asIntN(64, BigInt(value)) !== BigInt(value)) throw new GoapError("invalidValue", `${value} does not fit in 64 bits`);
    kind = "int";
    view.setBigInt64(data, BigInt(value), true);
  } else if (typeof value === "number") {
    kind = "float";
    view.setFloat64(data, value, true);
  } else if (value === null || (typeof value === "string" && wanted() === "object")) {
    kind = "object";
    view.setBigUint64(data, value === null ? 0n : names.find(value), true);
  } else if (typeof value === "string") {
    kind = "symbol";
    view.setUint32(data, intern(value), true);
  } else if (isPoint(value)) {
    kind = "position";
    for (const axis of AXES) view.setFloat64(data + GoapPoint[axis], value[axis], true);
  } else {
    const found = Array.isArray(value) ? "an array" : typeof value;
    throw new GoapError("typeMismatch", `expected a boolean, a number, a string, null or a position \`{ x, y, z }\`, found ${found}`);
  }
  view.setUint32(GoapValue.kind, GoapKind.indexOf(kind), true);
  return new Uint8Array(view.buffer);
}

const AXES = ["x", "y", "z"] as const;

function isPoint(value: unknown): value is Point {
  return typeof value === "object" && AXES.every((axis) => typeof (value as Point)[axis] === "number");
}
