import assert from "node:assert/strict";
import { test } from "node:test";

import { Crowd, Domain, Planner, World, init } from "goap-kit";

import { refused, spelled } from "./support.js";

const VALUES = `
vars = { on = false, count = 3, size = 1.5, mood = "calm", at = [1, 2, 3], held.ref = "item", bag.set = "item" }
types.item.weight = { value = 1, max = 9 }
objects = { rope.type = "item", "Dr. 體力".type = "item" }
`;

const FETCH = `
vars = { done = false, bag = { set = "well", value = ["near"] } }
types.well.depth = 1
objects = { near.type = "well", far = { type = "well", depth = 2 } }
functions.effort = { params = "w: well", returns = "float", reads = "well.depth" }
actions.fetch = { params = "w: well", cost = "effort(w)", effects = "done = true" }
goals.drink.wants = "done"
`;

const plan = (text, functions) => new Planner().plan(new World(new Domain(text, { functions })), "drink");

// The tests after this one rely on its `init`.
test("nothing works before init, which can be tried again", async () => {
  refused(() => new Domain("vars.x = 1"), "notAllowed", /await init\(\)/);
  await assert.rejects(init(new Uint8Array([1, 2, 3])), WebAssembly.CompileError);
  await init();
  assert.deepEqual(new Domain('{"vars": {"x": 1}}').variables, ["x"]);
});

test("every kind of value goes in and comes out", () => {
  const world = new World(new Domain(VALUES));
  const values = { on: true, count: -(2n ** 63n), size: 2, mood: "rope", at: { x: 0.5, y: -1, z: 0 }, held: "rope", bag: ["rope", "Dr. 體力"], "Dr. 體力.weight": 4 };
  for (const [fact, value] of Object.entries(values)) world.set(fact, value);
  for (const [fact, value] of Object.entries(values)) assert.deepEqual([world.get(fact), world.facts().get(fact)], [value, value]);
  world.removeObject("rope");
  assert.deepEqual([world.get("held"), world.get("bag"), world.objects()], [null, ["Dr. 體力"], ["Dr. 體力"]]);
});

test("a wrong value is refused and changes nothing", () => {
  const world = new World(new Domain(VALUES));
  const start = world.facts();
  refused(() => world.set("count", 1.5), "typeMismatch", /integer/);
  refused(() => world.set("count", 2n ** 63n), "invalidValue", /64 bits/);
  refused(() => world.set("size", NaN), "invalidValue", /finite/);
  refused(() => world.set("on", undefined), "typeMismatch", /found undefined/);
  refused(() => world.set("at", [1, 2, 3]), "typeMismatch", /x, y, z/);
  refused(() => world.set("held", "roep"), "unknownName", /did you mean `rope`/);
  refused(() => world.set("mood", "a\0b"), "badArgument", /NUL/);
  refused(() => world.get(7), "badArgument", /expected a string/);
  refused(() => world.setFromText("rope.weight=10"), "invalidValue", /bound/);
  assert.deepEqual(world.facts(), start);
});

test("long lists survive the memory's growth", () => {
  const world = new World(new Domain(VALUES));
  const added = Array.from({ length: 20_000 }, () => world.addObject("item"));
  assert.deepEqual(world.objects("item").slice(2), added);
  assert.equal(world.typeOf(added[19_999]), "item");
});

test("a mistake has its place, in an included file too", () => {
  const files = { "rules.toml": "vars.lit = true\ngoals.see.wants = 'lti'" };
  const load = () => new Domain("include = '../rules.toml'", { name: "levels/cave.toml", files });
  assert.deepEqual(refused(load, "invalidDomain", /did you mean `lit`/).location, { file: "rules.toml", line: 2, column: 20 });
  files["rules.toml"] = new TextEncoder().encode("vars.lit = true");
  assert.deepEqual(load().files, ["levels/cave.toml", "rules.toml"]);
  refused(() => new Domain("include = 'gone.toml'"), "invalidDomain", /gone\.toml/);
});

test("the deepest expressions fit the stack", () => {
  const nested = (depth) => `types.t = {}\nobjects.o.type = 't'\ngoals.drink.wants = '${"any(x in t: ".repeat(depth)}true${")".repeat(depth)}'`;
  assert.equal(plan(nested(195)).status, "found");
  refused(() => plan(nested(100_000)), "invalidDomain", /deeper than 200/);
});

test("findings are listed", () => {
  const [finding] = new Domain("vars.x = false\nactions.a.effects = 'x = true'\ngoals.g.wants = ['x', '!x']").check();
  assert.match(finding, /^error: .*`g`/);
});

test("a function gets its arguments and facts", () => {
  const search = plan(FETCH, { effort: (well, facts) => 10 / facts.get(`${well}.depth`) });
  assert.deepEqual([spelled(search.steps), search.cost], [["fetch(far)"], 5]);
  assert.deepEqual(spelled(plan(FETCH, { effort: (well) => (well === "near" ? 9 : undefined) }).steps), ["fetch(near)"]);
});

test("a string is the object or the symbol that the function declares", () => {
  const text = `${FETCH.replace('"done"', '"first(bag) == near && label() == \'near\'"')}
    functions.first = { params = "all: set well", returns = "well" }
    functions.label.returns = "symbol"`;
  assert.deepEqual(plan(text, { effort: () => 1, first: (all) => all[0], label: () => "near" }).steps, []);
});

test("a function returns a set", () => {
  const text = `${FETCH.replace('cost =', 'requires = "w in clean()", cost =')}\nfunctions.clean.returns = "set well"`;
  const effort = (well) => (well === "near" ? 1 : 9);
  assert.deepEqual(spelled(plan(text, { effort, clean: () => ["far"] }).steps), ["fetch(far)"]);
  assert.equal(plan(text, { effort, clean: () => [] }).status, "impossible");
  refused(() => plan(text, { effort, clean: () => ["fra"] }), "callbackFailed", /did you mean `far`/);
});

test("a function that is missing or fails is named", () => {
  refused(() => plan(FETCH), "unknownName", /`effort`/);
  assert.deepEqual(new Domain(FETCH, { allowMissingFunctions: true }).goals, ["drink"]);
  const cause = new Error("no navmesh");
  const effort = () => {
    throw cause;
  };
  assert.equal(refused(() => plan(FETCH, { effort }), "callbackFailed", /`effort`.*no navmesh/).cause, cause);
  refused(() => plan(FETCH, { effort: async () => 1 }), "callbackFailed", /found object/);
  refused(() => plan(FETCH, { effort: (_, facts) => facts.get("done") }), "callbackFailed", /without declaring/);
});

test("agents consider only the game's candidates", () => {
  const candidates = { well: { count: 1, supply: () => ["dried_up", "far", "near"] } };
  // An object in one of the agent's own variables would always be considered.
  const text = FETCH.replace(', value = ["near"]', "");
  const crowd = new Crowd(new Domain(text, { functions: { effort: (well) => (well === "near" ? 1 : 9) }, candidates }));
  crowd.spawn({ name: "drinker" });
  crowd.tick(1);
  assert.deepEqual(crowd.events().find((event) => event.kind === "stepStarted").args, ["far"]);
});

test("what has been freed says so", () => {
  const domain = new Domain(VALUES);
  const world = new World(domain);
  domain.free();
  domain.free();
  refused(() => domain.goals, "badHandle", /freed/);
  assert.equal(world.get("count"), 3);
  world[Symbol.dispose]();
  refused(() => world.get("count"), "badHandle", /freed/);
});
