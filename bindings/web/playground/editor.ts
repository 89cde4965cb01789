// The domain's text, its line numbers and its mistake.

import type { SourceLocation } from "../src/api.js";
import { element, write } from "./dom.js";

export const editor = element<HTMLTextAreaElement>("text");

export function numberLines(): void {
  write("lines", editor.value.split("\n").map((_, index) => index + 1).join("\n"));
  followScrolling();
}

function followScrolling(): void {
  element("lines").scrollTop = editor.scrollTop;
}

editor.addEventListener("scroll", followScrolling);

export function showMistake(message: string, location?: SourceLocation): void {
  write("mistake-text", message);
  element("mistake").hidden = message === "";
  element("results").classList.toggle("outdated", message !== "");
  element("results").inert = location !== undefined;
  element("mistake-place").hidden = !location;
  if (!location) return;
  write("mistake-place", `Go to line ${location.line}, column ${location.column}`);
  element("mistake-place").onclick = () => goTo(location);
}

function goTo({ line, column }: SourceLocation): void {
  const lines = editor.value.split("\n");
  // A column counts characters, whereas a selection counts UTF-16 units.
  const before = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
  const offset = [...lines.slice(0, line - 1), before].join("\n").length;
  editor.setSelectionRange(offset, offset);
  editor.focus();
  editor.scrollTop = line * parseFloat(getComputedStyle(editor).lineHeight) - editor.clientHeight / 2;
}
