import { GoapEvent, GoapStatus, GoapStep, GoapTickStats } from "./abi.js";
import { Agent } from "./agent.js";
import { amount, call, constant, give, giveList, giveText, intern } from "./calls.js";
import type { Domain } from "./domain.js";
import { GoapError } from "./error.js";
import { type AgentEvent, eventAt } from "./event.js";
import { WorldFacts } from "./facts.js";
import { bytesAt, contents, u32, u64, utf8 } from "./memory.js";
import { Names } from "./names.js";
import { own, release } from "./owner.js";
import { type Role, buildRole } from "./role.js";
import { type RunningStep, runningStepAt } from "./step.js";

/** What the latest tick did. */
export interface TickStats {
  /** Agents that woke. */
  readonly woken: number;
  /** Searches that ended. */
  readonly searches: number;
  /** Units of work that went into searches. */
  readonly work: number;
  /** Units of work that went into all other thinking. */
  readonly thinking: number;
  /** Searches that are left for later ticks. */
  readonly pending: number;
  /** Turns to think that are left for later ticks. */
  readonly backlog: number;
}

/** Agents that share a world, its resources, and one allowance of thinking for each tick. Its own facts are the shared ones. */
export class Crowd extends WorldFacts {
  readonly #roles = new Map<Role, bigint>();
  /** By id, so that an agent is always the same object. */
  readonly #agents = new Map<bigint, Agent>();
  /** Removed agents, whose last events come in the next tick. */
  #leaving: Agent[] = [];
  /** Those whose last events are the latest tick's. */
  #left: Agent[] = [];

  /** A crowd with no agents, in a world with the domain's starting values. */
  constructor(domain: Domain) {
    super(new Names(give(u64, (out) => call("goap_crowd_new", domain.handle, out))));
    own(this, this.#handle);
    this.names.refresh();
  }

  /** Adds an agent, which first thinks at the next tick. */
  spawn(role: Role, name?: string): Agent {
    const handle = this.handleOf(role);
    const id = give(u64, (out) => call("goap_crowd_spawn", this.#handle, handle, name === undefined ? 0 : utf8(name), out));
    // After an earlier save is loaded, a newcomer can get the id of an agent that is not in it.
    this.#agents.delete(id);
    const agent = this.agentOf(id);
    agent.readName();
    return agent;
  }

  /** Removes an agent. The next tick begins by ending its step and releasing its claims. */
  remove(agent: Agent): void {
    call("goap_crowd_remove", this.#handle, this.idOf(agent));
    this.#leaving.push(agent);
  }

  /** The agent that has this id. It throws if the crowd has none. */
  agent(id: bigint): Agent {
    give(u32, (out) => call("goap_agent_info", this.#handle, id, out));
    return this.agentOf(id);
  }

  /** In order of index. */
  agents(): Agent[] {
    return this.listAgents((...list) => call("goap_crowd_agents", this.#handle, ...list));
  }

  /**
   * Lets time pass, in the unit of the domain's durations. What goes wrong for one agent, such as a
   * sensor that throws, is an event and does not stop the tick.
   */
  tick(duration: number): void {
    call("goap_crowd_tick", this.#handle, duration);
    for (const agent of this.#left) this.#agents.delete(agent.id);
    [this.#left, this.#leaving] = [this.#leaving, []];
  }

  /** What happened in the latest tick, in order. */
  events(): AgentEvent[] {
    const event = (at: number): AgentEvent => eventAt(at, this.names, this.agentOf);
    return giveList(GoapEvent.size, event, (...list) => call("goap_crowd_events", this.#handle, ...list));
  }

  /** The steps of all agents that are under way. */
  running(): RunningStep[] {
    return this.runningOf(0n);
  }

  /** Says how a running step has ended, which takes effect at the next tick. A report for a step that is over is ignored. */
  report(step: Pick<RunningStep, "agent" | "ticket">, status: "succeeded" | "failed"): void {
    call("goap_crowd_report", this.#handle, this.idOf(step.agent), step.ticket, constant(GoapStatus, status));
  }

  /** Says that a running step has succeeded with this outcome, in place of the one that was drawn. */
  reportOutcome(step: Pick<RunningStep, "agent" | "ticket">, outcome: string | null): void {
    call("goap_crowd_report_outcome", this.#handle, this.idOf(step.agent), step.ticket, outcome === null ? 0 : intern(outcome));
  }

  /** The agents that hold a place at a resource. */
  holders(resource: string): Agent[] {
    const object = this.names.find(resource);
    return this.listAgents((...list) => call("goap_crowd_holders", this.#handle, object, ...list));
  }

  /** Limits the thinking of one tick for all agents together. The default is 100,000 units, and what does not fit waits. */
  setWorkPerTick(units: number): void {
    call("goap_crowd_set_work_per_tick", this.#handle, amount(units));
  }

  /** Sets the seed from which the outcomes of steps are drawn. The default is 0. */
  setSeed(seed: number | bigint): void {
    call("goap_crowd_set_seed", this.#handle, typeof seed === "bigint" ? seed : amount(seed));
  }

  /** Tells every agent that something in the game which the domain's functions read has changed. */
  contextChanged(): void {
    call("goap_crowd_context_changed", this.#handle);
  }

  get stats(): TickStats {
    return give(statsAt, (out) => call("goap_crowd_stats", this.#handle, out));
  }

  /** A hash of all events so far, as 16 hexadecimal digits. Within a release it is the same in every language. */
  get digest(): string {
    return give(u64, (out) => call("goap_crowd_digest", this.#handle, out)).toString(16).padStart(16, "0");
  }

  /** The world and all agents, in the format that the other languages' packages load too. */
  save(): Uint8Array {
    const length = Uint32Array.BYTES_PER_ELEMENT;
    const copy = (at: number): Uint8Array => bytesAt(u32(at), u32(at + length)).slice();
    return give(copy, (out) => call("goap_crowd_save", this.#handle, out, out + length));
  }

  /**
   * Replaces the world, agents, seed and allowance with those of a save. It needs any roles of the save that the
   * crowd has not met. It gives a line for each thing that no longer fits the domain.
   */
  load(save: Uint8Array, roles: readonly Role[] = []): string {
    for (const role of roles) this.handleOf(role);
    const bytes = contents(save);
    const report = giveText((out) => call("goap_crowd_load", this.#handle, bytes, bytes.length, out));
    this.names.refresh();
    for (const agent of this.agents()) agent.readName();
    [this.#left, this.#leaving] = [[], []];
    return report;
  }

  /** Moves to another version of the domain, and keeps all that still fits by name. It gives a line for each thing that does not. */
  reload(domain: Domain): string {
    const report = giveText((out) => call("goap_crowd_reload", this.#handle, domain.handle, out));
    this.names.refresh();
    return report;
  }

  /** Records the goals, scores and steps of one agent, or of all, for the inspector. */
  record(agent?: Agent): void {
    call("goap_crowd_record", this.#handle, agent ? this.idOf(agent) : 0n);
  }

  /** The recording so far as the inspector's HTML page, which needs no other file. */
  recording(): string {
    return giveText((out) => call("goap_crowd_recording", this.#handle, out));
  }

  stopRecording(): void {
    call("goap_crowd_stop_recording", this.#handle);
  }

  /** Frees its memory. A crowd whose roles have sensors or behaviours is never collected without this. */
  free(): void {
    release(this, this.#handle);
    for (const role of this.#roles.values()) call("goap_free", role);
    this.#roles.clear();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  handleOf(role: Role): bigint {
    const known = this.#roles.get(role);
    if (known !== undefined) return known;
    const handle = buildRole(role, this.agentOf);
    try {
      call("goap_crowd_add_role", this.#handle, handle);
    } catch (error) {
      call("goap_free", handle);
      throw error;
    }
    this.#roles.set(role, own(this, handle));
    return handle;
  }

  /** @internal */
  runningOf(agent: bigint): RunningStep[] {
    const step = (at: number): RunningStep => runningStepAt(at, this.#handle, this.names, this.agentOf);
    return giveList(GoapStep.size, step, (...list) => call("goap_crowd_running", this.#handle, agent, ...list));
  }

  get #handle(): bigint {
    return this.names.state;
  }

  /** @internal */
  readonly agentOf = (id: bigint): Agent => {
    const agent = this.#agents.get(id) ?? new Agent(this, id);
    this.#agents.set(id, agent);
    return agent;
  };

  /** @internal Every crowd numbers its agents alike, so the library could not tell. */
  idOf(agent: Agent): bigint {
    if (agent?.names === this.names) return agent.id;
    throw new GoapError("noSuchAgent", "this is not an agent of this crowd");
  }

  /** @internal */
  listAgents(write: (buffer: number, capacity: number, count: number) => void): Agent[] {
    return giveList(BigUint64Array.BYTES_PER_ELEMENT, (at) => this.agentOf(u64(at)), write);
  }
}

function statsAt(at: number): TickStats {
  const count = (name: keyof TickStats): number => Number(u64(at + GoapTickStats[name]));
  return {
    woken: count("woken"),
    searches: count("searches"),
    work: count("work"),
    thinking: count("thinking"),
    pending: count("pending"),
    backlog: count("backlog"),
  };
}
