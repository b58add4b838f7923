import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificates } from './certificates.js';
import { cacheFolder, installOnce, requireProgram, run } from './install.js';
import { startServer } from './server.js';

const VERSION = '5.26.30';
const ADVICE = 'Install JDK 17 or 21 and Maven, or set ZAXY_TEST_NEO4J_URI to a running Neo4j 5.';

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>zaxy</groupId><artifactId>test-neo4j</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${VERSION}</version>
  </dependency></dependencies>
</project>`;

/**
 * Starts a Neo4j Community for the caller alone: `{ uri, user, password, caFile }` and the
 * controls. `fullJit` doubles the start time and the top speed: use it for measurements.
 */
export async function startNeo4j({ fullJit = false } = {}) {
  const java = requireProgram(['java'], ADVICE);
  const classPath = ['-cp', join(await install(), 'lib', '*')];
  const jit = fullJit ? [] : ['-XX:TieredStopAtLevel=1'];

  return startServer('neo4j', async (home, port) => {
    const conf = join(home, 'conf');
    const certificates = join(home, 'certificates');
    for (const folder of [conf, certificates]) mkdirSync(folder);
    const { caFile } = await makeCertificates(certificates);
    writeFileSync(join(conf, 'neo4j.conf'), configuration(port));

    const password = randomBytes(12).toString('hex');
    const setPassword = ['org.neo4j.cli.AdminTool', 'dbms', 'set-initial-password', password];
    await run(java, [...jit, ...classPath, ...setPassword], {
      env: { ...process.env, NEO4J_HOME: home, NEO4J_CONF: conf },
    });

    return {
      command: java,
      args: [
        '-Xmx1g',
        '-XX:+UseParallelGC',
        ...jit,
        ...['java.nio', 'java.io', 'sun.nio.ch'].map(
          (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
        ),
        ...classPath,
        'org.neo4j.server.CommunityEntryPoint',
        `--home-dir=${home}`,
        `--config-dir=${conf}`,
        '--console-mode',
      ],
      ready: 'Started.',
      // A clean shutdown takes ten seconds.
      killSignal: 'SIGKILL',
      address: { uri: `bolt://127.0.0.1:${port}`, user: 'neo4j', password, caFile },
    };
  });
}

function configuration(port) {
  return `server.bolt.listen_address=127.0.0.1:${port}
server.bolt.advertised_address=127.0.0.1:${port}
server.bolt.tls_level=OPTIONAL
server.http.enabled=false
server.memory.pagecache.size=512m
db.tx_log.preallocate=false
dbms.usage_report.enabled=false
dbms.ssl.policy.bolt.enabled=true
dbms.ssl.policy.bolt.base_directory=certificates
dbms.ssl.policy.bolt.client_auth=NONE
`;
}

function install() {
  return installOnce(join(cacheFolder(), `neo4j-${VERSION}`), async (folder) => {
    const maven = requireProgram(['mvn'], ADVICE);
    mkdirSync(folder);
    writeFileSync(join(folder, 'pom.xml'), POM);
    const goal = 'dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory=lib';
    await run(maven, ['-B', '-q', ...goal.split(' ')], { cwd: folder });
  });
}
