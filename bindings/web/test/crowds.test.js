import assert from "node:assert/strict";
import { before, test } from "node:test";

import { Crowd, Domain, Planner, init } from "goap-kit";

import { refused, spelled } from "./support.js";

const CAMP = `
vars = { hungry = true, calm = true, lucky = false, wolf = { value = false, observed = true } }
types = { bun = {}, oven = {} }
objects = { bun1.type = "bun", oven1.type = "oven" }
resources.oven.capacity = 1
actions.eat = { params = "b: bun", claims = "oven1", duration = 2, effects = "hungry = false", destroys = "b", outcomes.coin = { chance = 0, effects = "lucky = true" } }
actions.breathe = { duration = 1, effects = "calm = true" }
goals.fed.wants = "!hungry"
goals.settled = { wants = "calm", priority = 1 }
`;

before(() => init());

function camp(role = {}, text = CAMP) {
  const crowd = new Crowd(new Domain(text));
  const camper = { name: "camper", ...role };
  return { crowd, camper, agent: crowd.spawn(camper, "Ann") };
}

/** The events of these ticks. */
function run(crowd, ticks) {
  return Array.from({ length: ticks }, () => (crowd.tick(1), crowd.events())).flat();
}

const ends = (events) => events.filter(({ kind }) => kind === "stepEnded");

test("an event names its agent, and an object that its step destroyed", () => {
  const { crowd, agent } = camp();
  crowd.tick(1);
  assert.deepEqual([agent.name, agent.role, agent.goal, spelled(agent.plan())], ["Ann", "camper", "fed", ["eat(bun1)"]]);
  assert.equal(crowd.holders("oven1")[0], agent);
  const [end] = ends(run(crowd, 2));
  assert.equal(end.agent, agent);
  assert.deepEqual([end.time, end.name, end.args, end.reason], [2, "eat", ["bun1"], "succeeded"]);
  assert.deepEqual([agent.get("hungry"), crowd.objects("bun")], [false, []]);
});

test("a sensor interrupts a behaviour, which ends once for each start", () => {
  const [calls, game] = [[], { isCalm: true }];
  const { crowd, agent } = camp({
    sensors: { nerves: { sense: ({ facts }) => game.isCalm || facts.set("calm", false) } },
    behaviors: {
      eat: {
        start: ({ args }) => void calls.push(`start ${args}`),
        update: ({ elapsed, delta }) => void calls.push(`update ${elapsed} ${delta}`),
        end: (_, reason) => calls.push(`end ${reason}`),
      },
    },
  });
  run(crowd, 3);
  game.isCalm = false;
  const [end] = ends(run(crowd, 1));
  assert.deepEqual(calls.slice(0, 5), ["start bun1", "update 1 1", "update 2 1", "update 3 1", "end interrupted"]);
  assert.deepEqual([end.cause, agent.get("hungry")], ["newGoal", true]);
});

test("a behaviour chooses an outcome", () => {
  const { crowd, agent } = camp({ behaviors: { eat: { start: (acting) => void (acting.outcome = "coin") } } });
  assert.equal(ends(run(crowd, 3))[0].outcome, "coin");
  assert.equal(agent.get("lucky"), true);
});

test("a reported step lasts until its report", () => {
  const { crowd, agent } = camp({}, CAMP.replace("duration = 2", "until_reported = true"));
  assert.deepEqual(ends(run(crowd, 5)), []);
  const [first] = agent.runningSteps();
  crowd.report(first, "failed");
  assert.equal(ends(run(crowd, 2))[0].reason, "failed");
  crowd.report(first, "succeeded");
  assert.deepEqual(ends(run(crowd, 1)), []);
  crowd.reportOutcome(crowd.running()[0], "coin");
  run(crowd, 1);
  assert.deepEqual([agent.get("hungry"), agent.get("lucky")], [false, true]);
});

test("a callback that goes wrong is an event, and the crowd goes on", () => {
  let kept;
  const sense = ({ facts, agent }) => {
    kept = facts;
    agent.get("calm");
  };
  const { crowd } = camp({ sensors: { eyes: { sense } }, behaviors: { eat: { start: () => "done" } } });
  const events = run(crowd, 1);
  assert.match(events.find(({ kind }) => kind === "error").text, /eyes.*in use/);
  assert.equal(ends(events)[0].reason, "error");
  assert.match(ends(events)[0].text, /expected one of running/);
  refused(() => kept.get("calm"), "badHandle", /only within its own callback/);
  assert.equal(crowd.now, 1);
});

test("mistakes in a role or a call are named", () => {
  const [{ crowd, agent }, other] = [camp(), camp()];
  refused(() => crowd.spawn({ name: "a", goals: ["fedd"] }), "unknownName", /did you mean `fed`/);
  refused(() => crowd.spawn({ name: "a", behaviors: { eat: () => {} } }), "badArgument", /needs a `start`/);
  refused(() => crowd.spawn({ name: "a", settings: { speed: 1 } }), "badArgument", /thinkInterval/);
  refused(() => crowd.spawn({ name: "a", behaviours: {} }), "badArgument", /behaviors; found behaviours/);
  refused(() => agent.interrupt("pause"), "badArgument", /immediate, deferred, forced/);
  refused(() => crowd.spawn({ name: "camper" }), "invalidValue", /another role named/);
  refused(() => crowd.remove(other.agent), "noSuchAgent", /this crowd/);
  refused(() => crowd.get("hungry"), "notAllowed", /each agent/);
  refused(() => crowd.tick(), "invalidValue", /NaN/);
  refused(() => crowd.tick(1n), "badArgument", /BigInt/);
  refused(() => crowd.load(new Uint8Array(9)), "invalidSave", /save/);
  assert.deepEqual(crowd.agents().map(({ id }) => id), [agent.id]);
});

test("a removed agent is the same object in its last event", () => {
  const { crowd, agent } = camp();
  run(crowd, 1);
  crowd.remove(agent);
  assert.equal(run(crowd, 1).find(({ kind }) => kind === "left").agent, agent);
  refused(() => agent.get("calm"), "noSuchAgent", /has left/);
  refused(() => crowd.agent(agent.id), "noSuchAgent", /has left/);
  assert.equal(agent.name, "Ann");
});

test("a newcomer is not taken for an agent that a load undid", () => {
  const heard = [];
  const { crowd, camper, agent } = camp({ sensors: { rollCall: { sense: ({ agent }) => heard.push(agent.name) } } });
  const save = crowd.save();
  const undone = crowd.spawn(camper, "Bob");
  crowd.load(save);
  assert.notEqual(crowd.spawn(camper, "Cy"), undone);
  assert.equal(crowd.agent(agent.id), agent);
  run(crowd, 1);
  assert.deepEqual(heard, ["Ann", "Cy"]);
});

test("whatever a callback throws, the crowd goes on", () => {
  const throwing = (thing) => ({ sense: () => { throw thing; } });
  const sensors = { a: throwing(Object.assign(new Error(), { message: 404 })), b: throwing(Object.create(null)) };
  const { crowd } = camp({ sensors });
  const errors = run(crowd, 1).filter(({ kind }) => kind === "error");
  assert.deepEqual(errors.map(({ text }) => text), ["error: sensor `a`: 404", "error: sensor `b`: it threw something that has no message"]);
});

test("a goal can name an object by its label", () => {
  const { crowd, agent } = camp({ goals: ["settled"] }, `${CAMP}\ngoals.devour = { params = "b: bun", wants = "!b.exists" }`);
  const label = crowd.addObject("bun");
  agent.order(`devour(${label})`);
  assert.deepEqual(ends(run(crowd, 3))[0].args, [label]);
});

test("orders, pauses and costs steer an agent", () => {
  const { crowd, agent } = camp({ goals: ["settled"] });
  agent.order("fed");
  agent.pause();
  run(crowd, 5);
  assert.deepEqual([agent.isPaused, agent.ordered, agent.get("hungry")], [true, "fed", true]);
  agent.setCostMultiplier("eat", 3);
  assert.equal(new Planner().plan(agent, "fed").cost, 3);
  agent.resume();
  assert.equal(run(crowd, 3).find(({ kind }) => kind === "orderEnded").reason, "succeeded");
});

test("an agent knows what it has seen or been told", () => {
  const { crowd, camper, agent } = camp();
  const friend = crowd.spawn(camper);
  crowd.set("wolf", true);
  run(crowd, 2);
  agent.observe("wolf");
  assert.deepEqual([agent.belief("wolf"), friend.belief("wolf")], [{ value: true, seenAt: 2 }, null]);
  agent.tell(friend, "wolf");
  assert.equal(friend.get("wolf"), true);
});

test("partners know each other", () => {
  const { crowd, camper, agent } = camp({}, `
    vars.open = { value = false, shared = true }
    actions = { lift = { partners = "help", patience = 10, duration = 9, effects = "open = true" }, help = {} }
    goals.enter = { wants = "open", when = "false" }
  `);
  const friend = crowd.spawn(camper);
  agent.order("enter");
  const accepted = run(crowd, 3).find(({ kind }) => kind === "requestAccepted");
  assert.ok(accepted.agent === friend && accepted.other === agent);
  assert.ok(agent.helpers()[0] === friend && friend.asker === agent && agent.asker === null);
});

const DINNER = `
vars = { has_food = false, served = { value = false, shared = true } }
actions.cook = { requires = "has_food", cost = 8, duration = 2, effects = "served = true" }
actions.ask = { delegates = { name = "serve", wants = "served" }, timeout = 60, effects = "served = true" }
goals.dine = { wants = "served", when = "false" }
goals.nap = { perform = "doze", when = "false" }
actions.doze.duration = 50
`;

/** Ann has just asked Bob, who would spend 8. */
function askForDinner() {
  const { crowd, camper, agent } = camp({}, DINNER);
  const friend = crowd.spawn(camper, "Bob");
  friend.set("has_food", true);
  agent.order("dine");
  const quoted = run(crowd, 1).find(({ kind }) => kind === "quoted");
  assert.deepEqual([quoted.agent.name, quoted.other.name, quoted.name, quoted.amount], ["Ann", "Bob", "ask", 8]);
  return { crowd, friend };
}

const requests = (events) => events.filter(({ kind }) => kind.startsWith("request")).map((it) => [it.kind, it.agent.name, it.other.name, it.name, it.reason]);

test("a delegated goal is accepted and achieved", () => {
  const { crowd } = askForDinner();
  assert.deepEqual(requests(run(crowd, 4)), [["requestAccepted", "Bob", "Ann", "serve", "none"], ["requestEnded", "Bob", "Ann", "serve", "succeeded"]]);
  assert.equal(crowd.get("served"), true);
});

test("an agent under orders refuses a delegated goal", () => {
  const { crowd, friend } = askForDinner();
  friend.order("nap");
  const events = run(crowd, 2);
  assert.deepEqual(requests(events), [["requestRefused", "Bob", "Ann", "serve", "none"]]);
  assert.equal(ends(events)[0].reason, "letDown");
});

test("a loaded crowd does what the saved one would have", () => {
  const { crowd, camper } = camp();
  run(crowd, 1);
  const loaded = new Crowd(new Domain(CAMP));
  assert.equal(loaded.load(crowd.save(), [camper]), "");
  const story = (it) => run(it, 3).map(({ time, agent, text }) => [time, agent.name, text]);
  const expected = story(crowd);
  assert.ok(expected.length > 2);
  assert.deepEqual(story(loaded), expected);
});

test("a reload keeps the running step", () => {
  const { crowd, agent } = camp();
  run(crowd, 1);
  crowd.set("wolf", true);
  assert.match(crowd.reload(new Domain(CAMP.replace("calm = true,", "calm = true, fresh = 7,").replace(", wolf = { value = false, observed = true }", ""))), /wolf/);
  assert.deepEqual([agent.get("fresh"), spelled(agent.runningSteps())], [7, ["eat(bun1)"]]);
});

test("a recording is the inspector's page", () => {
  const { crowd } = camp();
  crowd.record();
  run(crowd, 3);
  assert.match(crowd.recording(), /<!doctype html>.*Ann/is);
});
