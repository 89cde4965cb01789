// One agent, which the user moves on a step at a time.

import { type Agent, type Behavior, Crowd, type Domain, GoapError, type RunningStep, type Strategy } from "../src/api.js";
import type { Move, Scene } from "./messages.js";
import { rounded, spelled, stepText } from "./wording.js";

/** An agent that takes up one goal after another without ever acting is left to it after this many ticks. */
const MOST_TICKS_TO_THINK = 100;
const LOG_LINES = 200;

export class Stage {
  readonly agent: Agent;
  readonly #crowd: Crowd;
  readonly #goals: readonly string[];
  readonly #moves: Move[] = [];
  readonly #log: string[] = [];
  #hasStarted = false;
  #ending: { ticket: bigint; status: "succeeded" | "failed" } | undefined;

  constructor(domain: Domain, strategy: Strategy) {
    // Every step waits for the user, even one that takes no time.
    const held: Behavior = { update: ({ ticket }) => (ticket === this.#ending?.ticket ? this.#ending.status : "running") };
    const behaviors = Object.fromEntries(domain.actions.map((action) => [action, held]));
    this.#goals = domain.goals;
    this.#crowd = new Crowd(domain);
    this.#crowd.setWorkPerTick(Infinity);
    this.agent = this.#crowd.spawn({ name: "agent", strategy, behaviors });
  }

  /** Whether these moves begin with those that it has made. */
  leadsTo(moves: readonly Move[]): boolean {
    return JSON.stringify(moves.slice(0, this.#moves.length)) === JSON.stringify(this.#moves);
  }

  /** Makes the rest of the moves, and passes over any that is refused. */
  play(moves: readonly Move[]): Scene {
    let refusal = "";
    for (const move of moves.slice(this.#moves.length)) {
      try {
        if ("set" in move) this.agent.setFromText(move.set);
        else this.#endStep(move.step);
        this.#moves.push(move);
        if (this.#hasStarted) this.#think();
      } catch (error) {
        if (!(error instanceof GoapError) || error.code === "internal") throw error;
        refusal = error.message;
      }
    }
    return this.#scene(refusal);
  }

  free(): void {
    this.#crowd.free();
  }

  #endStep(status: "succeeded" | "failed"): void {
    const remaining = (step: RunningStep): number => Math.max(0, step.duration - step.elapsed);
    const [step] = this.agent.runningSteps().sort((a, b) => remaining(a) - remaining(b));
    this.#ending = step && { ticket: step.ticket, status };
    if (step) this.#tick(status === "failed" ? 0 : remaining(step));
    else if (this.#hasStarted) this.#tick(1);
    this.#hasStarted = true;
  }

  /** Ticks, with no time passing, until nothing more happens. */
  #think(): void {
    for (let ticks = 0; ticks < MOST_TICKS_TO_THINK; ticks++) {
      if (this.#tick(0) === 0 && !this.agent.isPlanning) return;
    }
  }

  /** Gives the number of events. */
  #tick(duration: number): number {
    this.#crowd.tick(duration);
    const events = this.#crowd.events();
    this.#log.push(...events.map(({ time, text }) => `${rounded(time)}: ${text}`));
    this.#log.splice(0, this.#log.length - LOG_LINES);
    return events.length;
  }

  #scene(refusal: string): Scene {
    const { agent } = this;
    const pursuit = agent.goal === null ? "has no goal to pursue. Step lets one unit of time pass" : `pursues ${agent.goal}`;
    return {
      moves: this.#moves,
      refusal,
      goals: this.#goals,
      facts: Array.from(agent.facts(), ([name, value]) => [name, typeof value === "boolean" ? value : spelled(value)]),
      doing: this.#hasStarted ? `At time ${rounded(agent.now)}, the agent ${pursuit}.` : "The agent chooses its own goal. Press Step to start it.",
      course: agent.plan().map(stepText),
      running: agent.runningSteps().map((step) => step.index),
      whyGoal: agent.whyThisGoal(),
      log: this.#log,
    };
  }
}
