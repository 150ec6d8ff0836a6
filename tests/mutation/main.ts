// npm run mutate -- FIRST_SEED COUNT KIND...   A kind is `binary`, `ascii`, `rig`, or the path of an FBX.
import { runMutations } from './run.ts';

const [first, count, ...kinds] = process.argv.slice(2);
for (const kind of kinds) {
  const { failures, ...tally } = await runMutations(
    kind,
    Number(first),
    Number(first) + Number(count),
    console.log,
  );
  console.log(kind, { ...tally, failed: failures.length });
  if (failures.length > 0) process.exitCode = 1;
}
