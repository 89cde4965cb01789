// What the page and its worker say to each other.

import type { SourceLocation, Strategy } from "../src/api.js";

/** Something that the user did to the agent's world: set a fact from text, or end the running step. */
export type Move = { readonly set: string } | { readonly step: "succeeded" | "failed" };

/** All of the page's state. Agents are deterministic, so a new worker can catch up from this alone. */
export interface Question {
  readonly text: string;
  readonly moves: readonly Move[];
  /** Empty for the domain's first. */
  readonly goal: string;
  readonly strategy: Strategy;
}

/** The world and the agent after the moves. */
export interface Scene {
  /** The moves that could be made, and why another could not. */
  readonly moves: readonly Move[];
  readonly refusal: string;
  readonly goals: readonly string[];
  readonly facts: readonly (readonly [name: string, value: boolean | string])[];
  readonly doing: string;
  readonly course: readonly string[];
  /** The running steps' places in the course. */
  readonly running: readonly number[];
  readonly whyGoal: string;
  readonly log: readonly string[];
}

/** Each question gets some of these, in this order, and `done` last. */
export type Reply =
  | { readonly kind: "mistake"; readonly message: string; readonly location?: SourceLocation }
  | { readonly kind: "scene"; readonly scene: Scene }
  | { readonly kind: "activity"; readonly text: string }
  | { readonly kind: "answer"; readonly verdict: string; readonly steps: readonly string[] }
  | { readonly kind: "explanation"; readonly text: string }
  | { readonly kind: "findings"; readonly findings: readonly string[] }
  | { readonly kind: "done"; readonly hasCrashed: boolean };
