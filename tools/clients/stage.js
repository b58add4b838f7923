import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ScriptedModel } from './model.js';

const COMMAND_TIMEOUT_MS = 600_000;

/** A user's machine: a home folder, a project, and one client that talks to the scripted model. */
export class Stage {
  model = new ScriptedModel();

  /** `commands` are the folders of the client, of Zaxy and of Node. */
  constructor(driver, places) {
    const { folder, commands, newerNode } = (this.places = places);
    this.driver = driver;
    this.folder = folder;
    this.newerNode = newerNode;
    this.home = join(folder, 'home');
    this.project = join(folder, 'shop');
    const temporary = join(folder, 'tmp');
    for (const each of [this.home, this.project, temporary]) mkdirSync(each, { recursive: true });
    const path = [...commands, '/usr/bin', '/bin'].join(delimiter);
    this.env = { HOME: this.home, TMPDIR: temporary, PATH: path, LANG: 'C.UTF-8' };
  }

  async open() {
    this.clientEnv = this.driver.setUp(this, await this.model.start());
  }

  /** The same machine with another client, which the scenario must name as its `guest`. */
  async withClient(client) {
    const other = new Stage(await import(`./drivers/${client}.js`), this.places);
    await other.open();
    return other;
  }

  /** The environment of a shell whose `node` is the newer one. */
  get withNewerNode() {
    return { PATH: `${this.newerNode}${delimiter}${this.env.PATH}` };
  }

  write(path, content) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }

  /** All that it printed. `output.log` keeps that too, for when a trial fails. */
  async run([command, ...args], { env, mayFail } = {}) {
    const child = spawn(command, args, {
      cwd: this.project,
      env: { ...this.env, PWD: this.project, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: COMMAND_TIMEOUT_MS,
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (data) => (output += data));
    const [status] = await once(child, 'close');
    appendFileSync(join(this.folder, 'output.log'), `$ ${command} ${args.join(' ')}\n${output}\n`);
    assert.ok(mayFail || status === 0, `${command} ${args[0]} exited with ${status}:\n${output}`);
    return output;
  }

  zaxy(...args) {
    return this.run(['zaxy', ...args]);
  }

  /** Connects the client, and takes the steps that `init` leaves to the user. */
  async init(client) {
    const printed = await this.zaxy('init', '--preset', `local-${client}`);
    await this.driver.afterInit?.(this, printed);
  }

  importPast(client) {
    const env = this.driver.hasDatabase ? this.withNewerNode : {};
    return this.run(['zaxy', 'init', '--preset', `local-${client}`, '--import'], { env });
  }

  /** Runs the client's own command, with its made-up key. */
  client(words, options) {
    return this.run(words, { ...options, env: this.clientEnv });
  }

  /** One headless conversation. Returns what the client printed, and the model's requests. */
  async converse(prompt, steps, subagent) {
    this.model.play(steps, subagent);
    const output = await this.client(this.driver.command(prompt));
    const { requests, stepsLeft } = this.model;
    appendFileSync(join(this.folder, 'requests.log'), `### ${prompt}\n${requests.at(-1)?.words}\n`);
    assert.equal(stepsLeft, 0, `The client stopped before the script did:\n${output}`);
    return { output, requests };
  }

  events() {
    const memory = join(this.project, '.eventloom');
    const logs = existsSync(memory)
      ? readdirSync(memory).filter((name) => /\.jsonl$/.test(name))
      : [];
    return logs
      .flatMap((name) => readFileSync(join(memory, name), 'utf8').split('\n'))
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
}
