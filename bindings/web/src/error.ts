import type { GoapResult } from "./abi.js";

/** What sort of thing went wrong. */
export type ErrorCode = Exclude<(typeof GoapResult)[number], "ok">;

/** Where a mistake is in a domain's files. Lines and columns count from 1, and columns count characters. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** What every call throws when it fails. If the game's own code threw first, that is the `cause`. */
export class GoapError extends Error {
  override readonly name = "GoapError";
  readonly code: ErrorCode;
  /** For a mistake in a domain's files. */
  readonly location: SourceLocation | undefined;

  constructor(code: ErrorCode, message: string, options: ErrorOptions & { location?: SourceLocation } = {}) {
    super(message, options);
    this.code = code;
    this.location = options.location;
  }
}
