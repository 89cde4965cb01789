import { GoapDeclared, GoapKind, GoapValue } from "./abi.js";
import { register } from "./callbacks.js";
import { call, constant, constantAt, give, giveList, giveText, intern, nameAt } from "./calls.js";
import { GoapError } from "./error.js";
import { ReadableFacts } from "./facts.js";
import { bytesAt, contents, memory, u64, utf8, wasm } from "./memory.js";
import { Names } from "./names.js";
import { own, release } from "./owner.js";
import { type Kind, type Value, encode, valueAt } from "./value.js";

/**
 * A function that a domain declares. It gets its arguments, and after them the `ReadableFacts` that
 * the domain says it reads. If it gives `undefined`, a condition is false and an action does not apply.
 */
export type DomainFunction = (...args: never[]) => Value | undefined;

/** Has agents consider only a few objects of a type, which the game picks from an index of its own. */
export interface Candidates {
  /** How many an agent asks for. */
  readonly count: number;
  /** An agent that finds no plan asks for twice as many, up to this. */
  readonly upTo?: number;
  /** Gives the names of the best `wanted` objects. Any more, and any that are gone, are passed over. */
  supply(facts: ReadableFacts, wanted: number): Iterable<string>;
}

export interface DomainOptions {
  /** What errors call the file, and where its includes start from. An extension chooses between TOML and JSON. */
  readonly name?: string;
  /** The contents of the files that it includes, by their paths. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  /** The functions that it declares, by name. */
  readonly functions?: Readonly<Record<string, DomainFunction>>;
  /** Lets it load without all of its functions, as an editor needs. Calling a missing one is then the error. */
  readonly allowMissingFunctions?: boolean;
  /** By the name of a type. */
  readonly candidates?: Readonly<Record<string, Candidates>>;
}

/** The variables, types, actions and goals of a domain file. It never changes. */
export class Domain {
  /** @internal */
  readonly handle: bigint;

  /** Reads a domain file's contents, in TOML or JSON. A mistake in it throws a `GoapError` with a `location`. */
  constructor(file: string | Uint8Array, options: DomainOptions = {}) {
    const [name, bytes] = [utf8(options.name ?? "domain"), contents(file)];
    const loader = give(u64, (out) => call("goap_loader_new", out));
    try {
      fill(loader, options);
      this.handle = own(this, give(u64, (out) => call("goap_domain_parse", loader, name, bytes, bytes.length, out)));
    } finally {
      call("goap_free", loader);
    }
  }

  get variables(): string[] {
    return this.#names("variables");
  }

  get types(): string[] {
    return this.#names("types");
  }

  get actions(): string[] {
    return this.#names("actions");
  }

  get goals(): string[] {
    return this.#names("goals");
  }

  /** The names of the files that it was read from. */
  get files(): string[] {
    return giveText((out) => call("goap_domain_files", this.handle, out)).split("\n").slice(0, -1);
  }

  /** Looks for mistakes as `goap check` does. Each finding begins with `error: `, `warning: ` or `note: `. */
  check(): string[] {
    const text = giveText((out) => call("goap_domain_check", this.handle, out)).trimEnd();
    return text === "" ? [] : text.split(/\n(?=error: |warning: |note: )/);
  }

  /** Frees it now, instead of when it is collected. Its worlds and crowds keep what they need of it. */
  free(): void {
    release(this, this.handle);
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #names(kind: (typeof GoapDeclared)[number]): string[] {
    const size = Uint32Array.BYTES_PER_ELEMENT;
    return giveList(size, nameAt, (...list) => call("goap_domain_names", this.handle, constant(GoapDeclared, kind), ...list));
  }
}

function fill(loader: bigint, { files = {}, functions = {}, candidates = {}, allowMissingFunctions }: DomainOptions): void {
  for (const [path, file] of Object.entries(files)) {
    const bytes = contents(file);
    call("goap_loader_add_file", loader, utf8(path), bytes, bytes.length);
  }
  for (const [name, code] of Object.entries(functions)) {
    if (typeof code !== "function") throw new GoapError("badArgument", `\`${name}\` is not a function`);
    call("goap_loader_add_function", loader, intern(name), wasm().web_function(), ...register(evaluate.bind(null, code)));
  }
  for (const [type, source] of Object.entries(candidates)) {
    const { count, upTo = count } = source;
    if (count >>> 0 !== count || upTo >>> 0 !== upTo) {
      throw new GoapError("badArgument", `the \`count\` and \`upTo\` of \`${type}\` must be whole numbers`);
    }
    call("goap_loader_add_candidates", loader, intern(type), count, upTo, wasm().web_supplier(), ...register(supply.bind(null, source)));
  }
  if (allowMissingFunctions) call("goap_loader_allow_missing_functions", loader);
}

function evaluate(code: DomainFunction, scope: bigint, args: number, argCount: number, result: number): void {
  const names = new Names(scope);
  const arg = (_: unknown, index: number): Value =>
    valueAt((args >>> 0) + index * GoapValue.size, names, () => names.list((...list) => call("goap_call_arg_members", scope, index, ...list)));
  const value = code(...([...Array.from({ length: argCount }, arg), new ReadableFacts(names)] as never[]));
  if (value === undefined) return;
  const declared = (): Kind => give((at) => constantAt(GoapKind, at), (out) => call("goap_call_result_kind", scope, out));
  if (Array.isArray(value) && declared() === "set") return call("goap_call_result_set", scope, ...names.findAll(value), result);
  const encoded = encode(value, names, declared);
  bytesAt(result, GoapValue.size).set(encoded);
}

function supply(source: Candidates, scope: bigint, objects: number, wanted: number, count: number): void {
  const names = new Names(scope);
  const found: bigint[] = [];
  for (const name of source.supply(new ReadableFacts(names), wanted)) {
    if (found.length === wanted) break;
    try {
      found.push(names.find(name));
    } catch (error) {
      if (!(error instanceof GoapError && error.code === "unknownName")) throw error;
    }
  }
  bytesAt(objects).set(new Uint8Array(BigUint64Array.from(found).buffer));
  memory().setUint32(count >>> 0, found.length, true);
}
