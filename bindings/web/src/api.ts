// What the package exports on every platform.

/// <reference lib="esnext.disposable" preserve="true" />

export { Agent, type Interrupt } from "./agent.js";
export { Crowd, type TickStats } from "./crowd.js";
export { type Candidates, Domain, type DomainFunction, type DomainOptions } from "./domain.js";
export { type ErrorCode, GoapError, type SourceLocation } from "./error.js";
export type { AgentEvent, Cause, EventKind, Reason } from "./event.js";
export { type Goal, Planner, type PlannerOptions, type Search, type Strategy } from "./planner.js";
export type { Acting, Behavior, Role, RoleSettings, Sensing, Sensor, Status } from "./role.js";
export type { AgentFacts, Belief, Facts, ReadableFacts, WorldFacts } from "./facts.js";
export type { RunningStep, Step } from "./step.js";
export type { Point, Value } from "./value.js";
export { World } from "./world.js";
