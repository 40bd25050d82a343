// Times Recast on a mesh. Reads {positions, indices, config} and prints the CPU seconds of the best build.
import { readFileSync } from "node:fs";
import { init } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";

const { positions, indices, config } = JSON.parse(readFileSync(0, "utf8"));
await init();
const seconds = [];
for (let round = 0; round < 4; round++) {
  const before = process.cpuUsage();
  const { success, navMesh, error } = generateSoloNavMesh(positions, indices, config);
  const { user, system } = process.cpuUsage(before);
  if (!success) throw new Error(error);
  seconds.push((user + system) / 1e6);
  navMesh.destroy();
}
console.log(Math.min(...seconds));
