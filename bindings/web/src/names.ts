// JavaScript knows objects by name, and the library by handle.

import { call, give, giveList, giveText } from "./calls.js";
import { GoapError } from "./error.js";
import { u64, utf8 } from "./memory.js";

/** The objects of one world, crowd or scope. */
export class Names {
  /** By the index in a handle. An event can then still name an object that its tick has removed. */
  readonly #known = new Map<number, { object: bigint; name: string }>();

  constructor(readonly state: bigint) {}

  find(name: string): bigint {
    return give(u64, (out) => call("goap_object_find", this.state, utf8(name), out));
  }

  /** These objects as the pointer and count that a call takes. */
  findAll(names: readonly string[]): [members: Uint8Array, count: number] {
    return [new Uint8Array(BigUint64Array.from(names, (name) => this.find(name)).buffer), names.length];
  }

  /** `null` for no object, or for a removed one that was never seen. */
  of(object: bigint): string | null {
    if (object === 0n) return null;
    const index = Number(BigInt.asUintN(32, object));
    const known = this.#known.get(index);
    if (known?.object === object) return known.name;
    try {
      const name = giveText((out) => call("goap_object_name", this.state, object, out));
      this.#known.set(index, { object, name });
      return name;
    } catch (error) {
      if (error instanceof GoapError && error.code === "noSuchObject") return null;
      throw error;
    }
  }

  list(write: (buffer: number, capacity: number, count: number) => void): string[] {
    return giveList(BigUint64Array.BYTES_PER_ELEMENT, (at) => this.of(u64(at)), write).filter((name) => name !== null);
  }

  /** Starts again from the objects that there are now. */
  refresh(): void {
    this.#known.clear();
    this.list((...list) => call("goap_objects", this.state, 0, ...list));
  }
}
