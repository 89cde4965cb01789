import { GoapAgentInfo, GoapCommand, GoapStep } from "./abi.js";
import { call, constant, give, giveList, giveText, intern, nameAt } from "./calls.js";
import type { Crowd } from "./crowd.js";
import { AgentFacts } from "./facts.js";
import { u32, u64, utf8 } from "./memory.js";
import type { Goal } from "./planner.js";
import type { Role } from "./role.js";
import { type RunningStep, type Step, stepAt } from "./step.js";

const INTERRUPTS = { immediate: "interruptImmediate", deferred: "interruptDeferred", forced: "interruptForced" } as const;

/** When an interrupt ends the running step: as soon as the step allows, when it has ended by itself, or at once. */
export type Interrupt = keyof typeof INTERRUPTS;

/** One agent of a crowd. What the game tells it takes effect at the start of the next tick. */
export class Agent extends AgentFacts {
  readonly #crowd: Crowd;
  #name = "";
  /** The number to keep in the game's own saves. `crowd.agent(id)` finds the agent by it. */
  readonly id: bigint;

  /** @internal */
  constructor(crowd: Crowd, id: bigint) {
    super(crowd.names, id);
    this.#crowd = crowd;
    this.id = id;
  }

  /** A small number that no other agent of the crowd has, for indexing the game's own arrays. */
  get index(): number {
    return Number(BigInt.asUintN(32, this.id));
  }

  /** Its name, or else that of the role with which it was spawned or loaded. It can be read in a callback, and after it has left. */
  get name(): string {
    return this.#name;
  }

  /** The name of its role. */
  get role(): string {
    return this.#info(nameAt, GoapAgentInfo.role);
  }

  /** The name of the goal that it pursues. */
  get goal(): string | null {
    return this.#info(nameAt, GoapAgentInfo.goal) || null;
  }

  /** The name of the goal that it has been ordered to pursue. */
  get ordered(): string | null {
    return this.#info(nameAt, GoapAgentInfo.ordered) || null;
  }

  /** Whether it awaits the answer to a search. */
  get isPlanning(): boolean {
    return this.#info(u32, GoapAgentInfo.isPlanning) !== 0;
  }

  get isPaused(): boolean {
    return this.#info(u32, GoapAgentInfo.isPaused) !== 0;
  }

  /** All the steps of its plan, those that have ended too. */
  plan(): Step[] {
    const step = (at: number): Step => stepAt(at, this.names.state, this.names);
    return giveList(GoapStep.size, step, (...list) => call("goap_agent_plan", ...this.#handles, ...list));
  }

  /** Its steps that are under way. There is more than one only in a domain with channels. */
  runningSteps(): RunningStep[] {
    return this.#crowd.runningOf(this.id);
  }

  /** The agents who have agreed to be its partners in its present step, or to achieve the goal that the step delegates. */
  helpers(): Agent[] {
    return this.#crowd.listAgents((...list) => call("goap_agent_helpers", ...this.#handles, ...list));
  }

  /** The agent whose request it has agreed to. */
  get asker(): Agent | null {
    const id = give(u64, (out) => call("goap_agent_asker", ...this.#handles, out));
    return id === 0n ? null : this.#crowd.agentOf(id);
  }

  /** Passes what it remembers of an observed fact to another agent, who keeps that if it is newer than its own memory. */
  tell(hearer: Agent, fact: string): void {
    const [, , object, name] = this.place(fact);
    call("goap_tell", ...this.#handles, this.#crowd.idOf(hearer), object, name);
  }

  /** Makes it pursue a goal whatever its scores say, until an `orderEnded` event. */
  order(goal: Goal): void {
    call("goap_agent_order", ...this.#handles, utf8(goal), 0, 0);
  }

  /** Lets it choose goals for itself again. */
  cancelOrder(): void {
    this.#command("cancelOrder");
  }

  /** Adds to the goals that it chooses among. */
  addGoal(goal: Goal): void {
    call("goap_agent_add_goal", ...this.#handles, utf8(goal), 0, 0);
  }

  removeGoal(goal: Goal): void {
    call("goap_agent_remove_goal", ...this.#handles, utf8(goal), 0, 0);
  }

  /** Gives it another role. It keeps its facts, its order and the places that it holds. */
  setRole(role: Role): void {
    call("goap_agent_set_role", ...this.#handles, this.#crowd.handleOf(role));
  }

  /** Multiplies what an action costs this agent. Infinity forbids the action. */
  setCostMultiplier(action: string, multiplier: number): void {
    call("goap_agent_set_cost_multiplier", ...this.#handles, intern(action), multiplier);
  }

  /** Stops its sensing, thinking and acting. */
  pause(): void {
    this.#command("pause");
  }

  resume(): void {
    this.#command("resume");
  }

  /** Makes it score its goals, check its plan and look for a cheaper one. */
  replan(): void {
    this.#command("replan");
  }

  /** Ends its plan, its goal and any order. */
  interrupt(when: Interrupt = "immediate"): void {
    constant(Object.keys(INTERRUPTS), when);
    this.#command(INTERRUPTS[when]);
  }

  /** Tells it that something in the game which the domain's functions read has changed. */
  contextChanged(): void {
    this.#command("contextChanged");
  }

  /** Tells it that its rival has had a turn that changed nothing. */
  endRivalsTurn(): void {
    this.#command("endRivalsTurn");
  }

  /** Gives up its place at a resource, if it holds one. */
  release(resource: string): void {
    call("goap_agent_release", ...this.#handles, this.names.find(resource));
  }

  /** Says why it pursues its goal, with the scores of all its goals. */
  whyThisGoal(): string {
    return giveText((out) => call("goap_agent_why_this_goal", ...this.#handles, out));
  }

  /** Says what keeps it from a goal. This searches to the end, so keep it out of the frame loop. */
  whyStuck(goal: Goal): string {
    return giveText((out) => call("goap_agent_why_stuck", ...this.#handles, utf8(goal), 0, 0, out));
  }

  /** @internal The library cannot be asked for it during a tick, or once the agent has left. */
  readName(): void {
    this.#name = giveText((out) => call("goap_agent_name", ...this.#handles, out));
  }

  get #handles(): [crowd: bigint, agent: bigint] {
    return [this.names.state, this.id];
  }

  #info<T>(read: (at: number) => T, offset: number): T {
    return give((at) => read(at + offset), (out) => call("goap_agent_info", ...this.#handles, out));
  }

  #command(command: (typeof GoapCommand)[number]): void {
    call("goap_agent_command", ...this.#handles, constant(GoapCommand, command));
  }
}
