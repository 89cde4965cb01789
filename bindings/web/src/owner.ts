import { call } from "./calls.js";
import { wasm } from "./memory.js";

const forgotten = new FinalizationRegistry<bigint>((handle) => {
  try {
    wasm().goap_free(handle);
  } catch {
    // The library has stopped, and nobody could catch an error that is thrown here.
  }
});

/** Has the library free a handle once its owner has been collected. Handles are never reused, so it may be freed sooner. */
export function own(owner: object, handle: bigint): bigint {
  forgotten.register(owner, handle);
  return handle;
}

const freed = new WeakSet<object>();

/** Frees the owner's handle now, unless that has been done. */
export function release(owner: object, handle: bigint): void {
  if (!freed.has(owner)) call("goap_free", handle);
  freed.add(owner);
}
