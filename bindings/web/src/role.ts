import { GoapActing, GoapPhase, GoapReason, GoapSetting, GoapStatus, GoapStep, GoapStrategy } from "./abi.js";
import type { Agent } from "./agent.js";
import { register } from "./callbacks.js";
import { call, constant, constantAt, give, intern } from "./calls.js";
import { GoapError } from "./error.js";
import type { Reason } from "./event.js";
import { AgentFacts } from "./facts.js";
import { f64, memory, u64, utf8, wasm } from "./memory.js";
import { Names } from "./names.js";
import type { Strategy } from "./planner.js";
import { type RunningStep, runningStepAt } from "./step.js";

/** One kind of agent. A crowd reads it once, when it first meets it. */
export interface Role {
  /** What saves know it by. */
  readonly name: string;
  /** The goals that it chooses among. By default those are all of the domain's. */
  readonly goals?: readonly string[];
  /** The entry of the domain's `action_sets` that it plans with. By default it has all actions. */
  readonly actionSet?: string;
  readonly strategy?: Strategy;
  readonly settings?: RoleSettings;
  readonly sensors?: Readonly<Record<string, Sensor>>;
  /** By the name of the action that each performs. */
  readonly behaviors?: Readonly<Record<string, Behavior>>;
}

/** How a role's agents think. Times are in the unit of the domain's durations. */
export interface RoleSettings {
  /** How often an agent looks again at what changes by itself. By default that is every tick. */
  readonly thinkInterval?: number;
  /** How many plans for one goal may fail before it is postponed. The default is 5. */
  readonly maxFailures?: number;
  /** The most units of work for one search. The default is 20,000,000. */
  readonly searchWork?: number;
  /** The most bytes for one search. The default is 256 MiB. */
  readonly searchMemory?: number;
  /** How long an `anytime` search runs before the agent takes its best plan. */
  readonly settleAfter?: number;
  /** The share by which another goal must beat the present one. The default is 0.1. */
  readonly inertia?: number;
  /** How long a goal that has no plan is passed over, if nothing relevant changes. The default is 5. */
  readonly retryAfter?: number;
  /** Spreads agents over choices whose costs are within this share of each other. */
  readonly variety?: number;
  /** Chooses goals at random, weighted by their scores, from this seed. */
  readonly randomChoice?: number;
  /** Makes an agent look for a cheaper plan after every step. */
  readonly replanAfterEachStep?: boolean;
  /** Prepares the goals when a crowd meets the role, which makes searches many times quicker. */
  readonly prepare?: boolean;
}

/** Copies what the game knows into an agent's facts. */
export interface Sensor {
  /** It runs for each agent at most once in this time. By default it runs every tick. */
  readonly interval?: number;
  sense(sensing: Sensing): void;
}

/** What a sensor is given. */
export interface Sensing {
  /** The agent's facts, which can be used only until the callback returns. */
  readonly facts: AgentFacts;
  /** Whose they are. The crowd is busy, so the agent serves only to tell one from another. */
  readonly agent: Agent;
}

/** What a behaviour is given. */
export interface Acting extends RunningStep, Sensing {
  /** The time since the step started or was last updated. */
  readonly delta: number;
  /** Set it to replace the outcome that was drawn. */
  outcome: string | null;
}

/** What the game says of a step. An `automatic` one needs no updates, and ends as it would without a behaviour. */
export type Status = (typeof GoapStatus)[number];

/* eslint-disable @typescript-eslint/no-invalid-void-type -- Giving a status is optional. */
/** Performs an action. If `start` or `update` throws, the step fails. */
export interface Behavior {
  /** Without a status, the step is `running` if there is an `update`, and otherwise `automatic`. */
  start?(acting: Acting): Status | void;
  /** Called at the end of each tick while the step is `running`, which it stays without a status. */
  update?(acting: Acting): Status | void;
  /** Called exactly once for each start. */
  end?(acting: Acting, reason: Reason): void;
}
/* eslint-enable @typescript-eslint/no-invalid-void-type */

const ROLE_KEYS: readonly (keyof Role)[] = ["name", "goals", "actionSet", "strategy", "settings", "sensors", "behaviors"];

/** @internal Gives the library's handle of a role, whose callbacks serve one crowd. */
export function buildRole(role: Role, agentOf: (id: bigint) => Agent): bigint {
  // A misspelt key would otherwise be ignored.
  for (const key of Object.keys(role)) constant<string>(ROLE_KEYS, key);
  const handle = give(u64, (out) => call("goap_role_new", utf8(role.name), out));
  try {
    configure(handle, role);
    for (const [name, sensor] of Object.entries(role.sensors ?? {})) {
      const sense = (scope: bigint, agent: bigint): void => sensor.sense({ facts: new AgentFacts(new Names(scope)), agent: agentOf(agent) });
      call("goap_role_add_sensor", handle, utf8(name), sensor.interval ?? 0, wasm().web_sensor(), ...register(sense));
    }
    for (const [name, behavior] of Object.entries(role.behaviors ?? {})) {
      if (!(behavior.start ?? behavior.update ?? behavior.end)) {
        throw new GoapError("badArgument", `the behaviour of \`${name}\` needs a \`start\`, an \`update\` or an \`end\``);
      }
      const act = (scope: bigint, at: number): void => perform(behavior, scope, at >>> 0, agentOf);
      call("goap_role_set_behavior", handle, intern(name), wasm().web_behavior(), ...register(act));
    }
    return handle;
  } catch (error) {
    call("goap_free", handle);
    throw error;
  }
}

function configure(handle: bigint, { goals = [], actionSet, strategy, settings = {} }: Role): void {
  for (const goal of goals) call("goap_role_add_goal", handle, intern(goal));
  if (actionSet !== undefined) call("goap_role_set_action_set", handle, intern(actionSet));
  if (strategy !== undefined) call("goap_role_set_strategy", handle, constant(GoapStrategy, strategy));
  for (const [name, value] of Object.entries(settings)) {
    if (value !== undefined) call("goap_role_set", handle, constant<string>(GoapSetting, name), Number(value));
  }
}

/** `at` is the address of a `GoapActing`. */
function perform(behavior: Behavior, scope: bigint, at: number, agentOf: (id: bigint) => Agent): void {
  const names = new Names(scope);
  const step = runningStepAt(at + GoapActing.step, scope, names, agentOf);
  const acting: Acting = { ...step, facts: new AgentFacts(names), delta: f64(at + GoapActing.delta) };
  const phase = constantAt(GoapPhase, at + GoapActing.phase);
  if (phase === "end") return behavior.end?.(acting, constantAt(GoapReason, at + GoapActing.reason));

  const usual = phase === "start" && !behavior.update ? "automatic" : "running";
  const status = constant(GoapStatus, behavior[phase]?.(acting) ?? usual);
  const outcome = acting.outcome === null ? 0 : intern(acting.outcome);
  memory().setUint32(at + GoapActing.status, status, true);
  memory().setUint32(at + GoapActing.step + GoapStep.outcome, outcome, true);
}
