import { GoapSearch, GoapSearchStatus, GoapStep, GoapStrategy, GoapVerdict } from "./abi.js";
import { amount, call, constant, constantAt, give, giveList, giveText, intern } from "./calls.js";
import type { Facts } from "./facts.js";
import { f64, u64, utf8 } from "./memory.js";
import { own, release } from "./owner.js";
import { type Step, stepAt } from "./step.js";
import { World } from "./world.js";

/** How plans are found. */
export type Strategy = (typeof GoapStrategy)[number];

/** A goal's name, with any arguments after it: `rest`, `repair(pump)` or `visit([3, 0, 4])`. */
export type Goal = string;

export interface PlannerOptions {
  /** By default `astar`, which finds a cheapest plan. */
  readonly strategy?: Strategy;
  /** The most units of work for one search. The default is 20,000,000. */
  readonly maxWork?: number;
  /** The most bytes for one search. The default is 256 MiB. */
  readonly maxMemory?: number;
}

/** The progress or result of a search. */
export interface Search {
  /** `impossible` is proved, whereas `gaveUp` says only that a limit was reached. */
  readonly status: (typeof GoapSearchStatus)[number];
  /** Its plan, if it has one. The strategy `anytime` may have one while it runs. */
  readonly steps: readonly Step[] | null;
  /** The cost of its plan, or infinity. */
  readonly cost: number;
  /** A cost that it has proved no plan can beat. */
  readonly lowerBound: number;
  /** The chance that its plan reaches the goal, which is below 1 only under the strategy `expected`. */
  readonly successChance: number;
  /** What it has proved against a rival. */
  readonly verdict: (typeof GoapVerdict)[number];
  /** The units of work that it has done. */
  readonly work: number;
  /** The states that it has expanded. */
  readonly expanded: number;
}

/** Runs one search at a time, whole or in slices, and says why it ended as it did. */
export class Planner {
  readonly #handle: bigint;
  /** What the search started from, which names the objects of its steps. */
  #start: World | undefined;

  constructor({ strategy = "astar", maxWork = 0, maxMemory = 0 }: PlannerOptions = {}) {
    this.#handle = own(this, give(u64, (out) => call("goap_planner_new", constant(GoapStrategy, strategy), out)));
    call("goap_planner_set_budget", this.#handle, amount(maxWork), amount(maxMemory));
  }

  /** Does once the work that all searches for the domain's goals share, which makes each many times quicker. */
  prepare(facts: Facts): void {
    call("goap_planner_prepare", this.#handle, facts.names.state);
  }

  /** Runs a whole search. */
  plan(facts: Facts, goal: Goal): Search {
    this.start(facts, goal);
    return this.advance(Infinity);
  }

  /** Begins a search in place of any earlier one, on a copy of the facts, and does no work on it yet. */
  start(facts: Facts, goal: Goal): void {
    const start = new World(facts);
    call("goap_planner_start", this.#handle, facts.names.state, facts.owner, utf8(goal), 0, 0);
    this.#start?.free();
    this.#start = start;
  }

  /** Does about this many units of the search. The plan does not depend on how the work is sliced. */
  advance(work: number): Search {
    const search = give(searchAt, (out) => call("goap_planner_advance", this.#handle, amount(work), out));
    const names = this.#start?.names;
    if (!names || (search.status !== "found" && search.cost === Infinity)) return search;
    const step = (at: number): Step => stepAt(at, this.#handle, names);
    return { ...search, steps: giveList(GoapStep.size, step, (...list) => call("goap_planner_steps", this.#handle, ...list)) };
  }

  /** The answer of the finished search in one line: its steps, or why it has none. */
  describe(): string {
    return giveText((out) => call("goap_planner_describe", this.#handle, out));
  }

  /** Says what each step is for, or why there is no plan and what would give one. It can take five times as long as a search. */
  explain(): string {
    return giveText((out) => call("goap_planner_explain", this.#handle, out));
  }

  /** Says why the answer does without an action. It can take as long as `explain`. */
  whyNot(action: string): string {
    return giveText((out) => call("goap_planner_why_not", this.#handle, intern(action), out));
  }

  /** Frees its memory now, instead of when it is collected. */
  free(): void {
    release(this, this.#handle);
    this.#start?.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

function searchAt(at: number): Search {
  return {
    status: constantAt(GoapSearchStatus, at + GoapSearch.status),
    steps: null,
    cost: f64(at + GoapSearch.cost),
    lowerBound: f64(at + GoapSearch.lowerBound),
    successChance: f64(at + GoapSearch.successChance),
    verdict: constantAt(GoapVerdict, at + GoapSearch.verdict),
    work: Number(u64(at + GoapSearch.work)),
    expanded: Number(u64(at + GoapSearch.expanded)),
  };
}
