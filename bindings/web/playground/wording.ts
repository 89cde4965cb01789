// Values, steps and answers as text.

import type { Point, Search, Step, Value } from "../src/api.js";

/** As a setting spells it. */
export function spelled(value: Value): string {
  if (value === null) return "none";
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.join(", ")}]`;
  const { x, y, z } = value as Point;
  return `[${x}, ${y}, ${z}]`;
}

export function rounded(number: number): string {
  return String(Number(number.toFixed(3)));
}

export function stepText({ action, args, outcome }: Step): string {
  return action + (args.length ? `(${args.map(spelled).join(", ")})` : "") + (outcome ? ` → ${outcome}` : "");
}

export function verdictOf({ status, steps, cost, successChance, verdict }: Search): string {
  if (status === "impossible") return "No plan exists.";
  if (status === "unsupported") return "This strategy cannot handle the domain.";
  if (!steps) return "The search gave up.";
  if (verdict !== "unknown") return `Best play ends in a ${verdict}.`;
  if (successChance < 1) return `Expected cost ${rounded(cost)}, with a ${rounded(successChance * 100)}% chance of success.`;
  if (steps.some((step) => step.outcome !== null)) return `Expected cost ${rounded(cost)}. One likely course:`;
  if (steps.length === 0) return "The goal is met already.";
  return `${steps.length} step${steps.length === 1 ? "" : "s"}, cost ${rounded(cost)}.`;
}
