import { GoapCause, GoapEvent, GoapEventKind, GoapReason } from "./abi.js";
import type { Agent } from "./agent.js";
import { call, constantAt, give, giveText, nameAt } from "./calls.js";
import { f64, u32, u64 } from "./memory.js";
import type { Names } from "./names.js";
import { type Value, valueAt } from "./value.js";

/** What can happen to an agent. Later versions add kinds. */
export type EventKind = (typeof GoapEventKind)[number];

/** Why a search, goal, order, plan or step ended. */
export type Reason = (typeof GoapReason)[number];

/** What cut something short. */
export type Cause = (typeof GoapCause)[number];

/** Something that happened to one agent. */
export interface AgentEvent {
  readonly kind: EventKind;
  readonly agent: Agent;
  /** When, on the game's clock. It may lie inside the tick. */
  readonly time: number;
  /** All of it as a phrase, such as "walk(gate) started". */
  readonly text: string;
  /** The step's action, the goal or the fact that it is about. */
  readonly name: string | null;
  /** The arguments of the step or goal. */
  readonly args: readonly Value[];
  readonly outcome: string | null;
  /** The ticket of the step that started or ended, or else 0. */
  readonly ticket: bigint;
  /** Another agent that is concerned. */
  readonly other: Agent | null;
  /** The resource concerned, or the owner of the field. */
  readonly object: string | null;
  /** A goal's score, a plan's cost, a step's duration, the time waited for a claim, the amount reserved, or when a fact was seen. */
  readonly amount: number;
  readonly reason: Reason;
  readonly cause: Cause;
}

/** @internal An event of the latest tick of the crowd that has these names. */
export function eventAt(at: number, names: Names, agentOf: (id: bigint) => Agent): AgentEvent {
  const event = [names.state, u64(at + GoapEvent.index)] as const;
  const arg = (_: unknown, index: number): Value =>
    give((value) => valueAt(value, names), (out) => call("goap_event_arg", ...event, index, out));
  return {
    kind: constantAt(GoapEventKind, at + GoapEvent.kind),
    agent: agentOf(u64(at + GoapEvent.agent)),
    time: f64(at + GoapEvent.time),
    text: giveText((out) => call("goap_event_describe", ...event, out)),
    name: nameAt(at + GoapEvent.name) || null,
    args: Array.from({ length: u32(at + GoapEvent.argCount) }, arg),
    outcome: nameAt(at + GoapEvent.outcome) || null,
    ticket: u64(at + GoapEvent.ticket),
    other: u64(at + GoapEvent.other) === 0n ? null : agentOf(u64(at + GoapEvent.other)),
    object: names.of(u64(at + GoapEvent.object)),
    amount: f64(at + GoapEvent.amount),
    reason: constantAt(GoapReason, at + GoapEvent.reason),
    cause: constantAt(GoapCause, at + GoapEvent.cause),
  };
}
