import { GoapFact, GoapBelief } from "./abi.js";
import { call, give, giveList, intern, nameAt } from "./calls.js";
import { f64, u64, utf8 } from "./memory.js";
import type { Names } from "./names.js";
import { type Value, encode, kindAt, valueAt } from "./value.js";

/** Facts that can be read. A fact is called `ammo` if it is a variable, and `pump.fixed` if it is a field. */
export class ReadableFacts {
  /** @internal */
  readonly names: Names;
  /** @internal Whose facts these are in a crowd, or else 0. */
  readonly owner: bigint;

  /** @internal */
  constructor(names: Names, owner = 0n) {
    this.names = names;
    this.owner = owner;
  }

  /** The value of a fact. */
  get(fact: string): Value {
    const place = this.place(fact);
    return give((at) => this.#valueAt(at, place), (out) => call("goap_get", ...place, out));
  }

  /** Every fact with its value, variables first. It is meant for tools, and takes time in a large world. */
  facts(): Map<string, Value> {
    const entry = (at: number): [string, Value] => {
      const [object, name] = [u64(at + GoapFact.object), nameAt(at + GoapFact.name)];
      const value = this.#valueAt(at + GoapFact.value, [this.names.state, this.owner, object, intern(name)]);
      return [object ? `${this.names.of(object)}.${name}` : name, value];
    };
    return new Map(giveList(GoapFact.size, entry, (...list) => call("goap_facts", this.names.state, this.owner, ...list)));
  }

  /** The time on the game's clock. */
  get now(): number {
    return give(f64, (out) => call("goap_now", this.names.state, out));
  }

  /** The names of the objects of a type and its subtypes, or of all objects. */
  objects(type?: string): string[] {
    return this.names.list((...list) => call("goap_objects", this.names.state, type === undefined ? 0 : intern(type), ...list));
  }

  /** The name of an object's own type. */
  typeOf(object: string): string {
    const handle = this.names.find(object);
    return give(nameAt, (out) => call("goap_object_type", this.names.state, handle, out));
  }

  /** @internal An object's name may have dots in it, but a field's cannot. */
  place(fact: string): Place {
    const dot = typeof fact === "string" ? fact.lastIndexOf(".") : -1;
    const [object, name] = dot < 0 ? [0n, fact] : [this.names.find(fact.slice(0, dot)), fact.slice(dot + 1)];
    return [this.names.state, this.owner, object, intern(name)];
  }

  #valueAt(at: number, place: Place): Value {
    return valueAt(at, this.names, () => this.names.list((...list) => call("goap_get_members", ...place, ...list)));
  }
}

/** @internal */
export type Place = [state: bigint, agent: bigint, object: bigint, name: number];

/** Facts that can be read and changed. */
export class Facts extends ReadableFacts {
  /** Sets a fact. A number saturates at its bounds. */
  set(fact: string, value: Value): void {
    const place = this.place(fact);
    if (Array.isArray(value) && this.#kindOf(place) === "set") {
      call("goap_set_members", ...place, ...this.names.findAll(value));
    } else {
      call("goap_set", ...place, this.encoded(place, value));
    }
  }

  /** Sets a fact from text such as `ammo=3` or `bag=[rope, coin]`, as a console would. A number beyond its bounds is an error. */
  setFromText(setting: string): void {
    call("goap_set_from_text", this.names.state, this.owner, utf8(setting));
  }

  /** @internal */
  encoded(place: Place, value: Value): Uint8Array {
    return encode(value, this.names, () => this.#kindOf(place));
  }

  #kindOf(place: Place): ReturnType<typeof kindAt> {
    return give(kindAt, (out) => call("goap_get", ...place, out));
  }
}

/** What an agent remembers of an observed fact. */
export interface Belief {
  readonly value: Value;
  /** When it was seen, by this agent or by whoever told it. */
  readonly seenAt: number;
}

/** What one agent sees: its own variables, and the shared facts as it believes them to be. */
export class AgentFacts extends Facts {
  /** Makes this agent alone see another value for a shared fact, until it forgets that or sets the fact. */
  believe(fact: string, value: Value): void {
    const place = this.place(fact);
    call("goap_believe", ...place, this.encoded(place, value));
  }

  /** Lets it see the true value of a fact that is declared `observed`. */
  observe(fact: string): void {
    call("goap_observe", ...this.place(fact));
  }

  /** What it remembers of an observed fact, if it knows that. */
  belief(fact: string): Belief | null {
    const place = this.place(fact);
    const seenAt = (at: number): number | null => (kindAt(at + GoapBelief.value) === "nothing" ? null : f64(at + GoapBelief.seenAt));
    const time = give(seenAt, (out) => call("goap_get_belief", ...place, out));
    return time === null ? null : { value: this.get(fact), seenAt: time };
  }

  /** Drops a belief, or its memory of an observed fact. */
  forget(fact: string): void {
    call("goap_forget", ...this.place(fact));
  }
}

/** Facts, and the objects that have them. */
export class WorldFacts extends Facts {
  /** Adds an object with its type's defaults, and gives its name. Without a name it gets a label such as `log#12v3`. */
  addObject(type: string, name?: string): string {
    const { state } = this.names;
    const object = give(u64, (out) => call("goap_object_add", state, intern(type), name === undefined ? 0 : utf8(name), out));
    return this.names.of(object) as string;
  }

  /** Removes an object for good. References to it become `null`, and sets drop it. */
  removeObject(name: string): void {
    call("goap_object_remove", this.names.state, this.names.find(name));
  }

  /** Sets the clock, with no drift and no events. */
  setNow(time: number): void {
    call("goap_set_now", this.names.state, time);
  }
}
