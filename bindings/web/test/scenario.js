// Runs ../../scenario/camp.toml as the README beside it says, and prints the digest.

import { readFileSync } from "node:fs";

import { Crowd, Domain, init } from "goap-kit";

await init();
const functions = { path_cost: (p, q) => Math.abs(p.x - q.x) + Math.abs(p.y - q.y) };
const crowd = new Crowd(new Domain(readFileSync(process.argv[2]), { functions }));

let frame = 0;
const sense = ({ facts, agent }) => facts.set("scared", (Math.floor(frame / 60) + agent.index) % 11 === 0);
const eat = ({ elapsed }) => (elapsed >= 0.75 ? "succeeded" : "running");
const woodcutter = {
  name: "woodcutter",
  goals: ["work", "be_fed", "be_safe"],
  settings: { thinkInterval: 0.5 },
  sensors: { ears: { interval: 0.25, sense } },
  behaviors: { eat: { start: eat, update: eat } },
};
crowd.setSeed(7);
const agents = Array.from({ length: 12 }, () => crowd.spawn(woodcutter));

for (; frame < 1800; frame++) {
  if (frame % 300 === 0) {
    if (frame > 0) crowd.removeObject("sapling");
    crowd.addObject("tree", "sapling");
    crowd.set("sapling.position", { x: frame / 300, y: 1, z: 0 });
  }
  if (frame === 400) agents[0].order("visit(pond)");
  if (frame === 700) crowd.remove(agents[1]);
  if (frame === 900) crowd.load(crowd.save());
  crowd.tick(1 / 60);
  // The digest does not depend on this, but every event must be readable.
  crowd.events();
  for (const step of crowd.running()) {
    if (step.action !== "chop" || step.elapsed < 0.5) continue;
    crowd.report(step, (Number(step.ticket) + step.agent.index) % 4 === 0 ? "failed" : "succeeded");
  }
}
console.log(`digest js ${crowd.digest}`);
