// Turns the C header into TypeScript, so that the compiler checks every call against it.

/** @typedef {{ size: number, align: number, type: string }} Layout */

/** @type {(size: number, type: string) => Layout} */
const scalar = (size, type) => ({ size, align: size, type });

/** In wasm32. */
const POINTER = scalar(4, "number");
const SCALARS = { void: scalar(0, "void"), uint32_t: POINTER, size_t: POINTER, uint64_t: scalar(8, "bigint"), int64_t: scalar(8, "bigint"), double: scalar(8, "number") };

/** @type {(snake: string) => string} */
const camelCase = (snake) => snake.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @type {(offset: number, align: number) => number} */
const aligned = (offset, align) => Math.ceil(offset / align) * align;

/**
 * @param {string} header The text of goap.h.
 * @returns {string} A module with each enum's names, each struct's offsets and each function's type.
 */
export function translate(header) {
  const code = header.replace(/\/\/.*|\/\*[^]*?\*\/|^#.*/gm, "");
  /** @type {Map<string, Layout>} */
  const layouts = new Map(Object.entries(SCALARS));
  const lines = ["// Made from goap.h by build/abi.js."];

  /** @type {(declaration: string) => Layout & { name: string }} */
  function declared(declaration) {
    const [, type = "", name = "", length = 1] = declaration.trim().match(/^(.*?)\s*(\w+)(?:\[(\d+)\])?$/s) ?? [];
    const layout = type.includes("*") ? POINTER : layouts.get(type.replace(/^(struct|union|enum) /, ""));
    if (!layout) throw new Error(`goap.h has a type that is not known here: ${declaration}`);
    return { ...layout, size: layout.size * Number(length), name: camelCase(name) };
  }

  for (const [, name = "", body = ""] of code.matchAll(/enum (\w+)[^{;()]*\{([^}]*)\}/g)) {
    const prefix = name.replace(/\B[A-Z]/g, "_$&").length + 1;
    const names = [...body.matchAll(/(\w+) = (\d+)/g)].map(([, constant = "", number], index) => {
      if (Number(number) !== index) throw new Error(`${constant} is out of sequence`);
      return camelCase(constant.slice(prefix));
    });
    layouts.set(name, POINTER);
    lines.push(`export const ${name} = ${JSON.stringify(names)} as const;`);
  }

  for (const [, sort, body, rest = ""] of code.matchAll(/typedef (?:(struct|union)[\w ]*\{([^}]*)\})?([^;]*);/g)) {
    if (body === undefined) {
      const name = rest.match(/\(\*(\w+)\)/)?.[1];
      layouts.set(name ?? rest.replace(/.* /, ""), name ? POINTER : declared(rest));
      continue;
    }
    let [size, align] = [0, 1];
    const offsets = body.split(";").slice(0, -1).map(declared).map((field) => {
      const offset = sort === "union" ? 0 : aligned(size, field.align);
      [size, align] = [Math.max(size, offset + field.size), Math.max(align, field.align)];
      return [field.name, offset];
    });
    size = aligned(size, align);
    layouts.set(rest.trim(), { size, align, type: "never" });
    lines.push(`export const ${rest.trim()} = ${JSON.stringify({ ...Object.fromEntries(offsets), size })} as const;`);
  }

  lines.push("export interface Functions {");
  for (const [, result, name, list = ""] of code.matchAll(/^([\w ]+?[ *]+)(goap_\w+)\(([^)]*)\);/gm)) {
    const params = list === "void" ? [] : list.split(",").map((text) => {
      const param = declared(text);
      // What the library only reads is passed as bytes, which are copied in for the call.
      const type = /^\s*const [\w ]+\*\w+$/.test(text) ? "Uint8Array | 0" : param.type;
      // The underscore keeps a name from being one of JavaScript's keywords.
      return `_${param.name}: ${type}`;
    });
    lines.push(`  ${name}(${params.join(", ")}): ${declared(`${result}result`).type};`);
  }
  return [...lines, "}", ""].join("\n");
}
