// One scenario with one client. run.js starts it in a network namespace, with no environment.
import { raiseLoopback } from './loopback.js';
import { Stage } from './stage.js';
import { makeProject } from './story.js';

const { client, scenario, ...places } = JSON.parse(process.argv[2]);
raiseLoopback();
const stage = new Stage(await import(`./drivers/${client}.js`), places);
await stage.open();
try {
  await makeProject(stage);
  await (await import(`./scenarios/${scenario}.js`)).run(stage, client);
} catch (error) {
  // The stack has the difference. The error's own fields would print both sides again, whole.
  console.error(error.stack);
  process.exitCode = 1;
}
// The model's server would keep it running.
process.exit();
