import { join } from 'node:path';
import { requireProgram, run } from './install.js';

/** Makes a private CA in `folder`, and a certificate from it for `names`. */
export async function makeCertificates(folder, names = 'DNS:localhost,IP:127.0.0.1') {
  const openssl = requireProgram(['openssl'], 'Install OpenSSL 3.');
  const request = (args) =>
    run(openssl, `req -x509 -newkey rsa:2048 -nodes -days 30 ${args}`.split(' '), { cwd: folder });
  await request('-keyout ca.key -out ca.crt -subj /CN=zaxy-test-ca');
  await request(
    '-keyout private.key -out public.crt -subj /CN=localhost -CA ca.crt -CAkey ca.key ' +
      `-addext subjectAltName=${names} -addext basicConstraints=CA:FALSE`,
  );
  return {
    caFile: join(folder, 'ca.crt'),
    certificateFile: join(folder, 'public.crt'),
    keyFile: join(folder, 'private.key'),
  };
}
