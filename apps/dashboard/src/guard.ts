import type { IncomingMessage } from 'node:http';
import { ZaxyError } from '@zaxy/eventloom';
import { bearerToken, isCrossSite, isExpectedHost, isExpectedOrigin } from '@zaxy/http-guard';
import { isLoopback, isSameSecret } from '@zaxy/http-guard';

const MIN_TOKEN_LENGTH = 16;

/** Any name but loopback means that others can ask, by a proxy if not directly. */
export function checkExposure(hosts: readonly string[], token: string | undefined): void {
  const remediation = `Set ZAXY_DASHBOARD_TOKEN to ${MIN_TOKEN_LENGTH} or more ASCII characters without spaces, such as the output of \`openssl rand -hex 24\`.`;
  const exposed = hosts.find((host) => !isLoopback(host));
  if (token === undefined && exposed !== undefined) {
    const message = `The host ${JSON.stringify(exposed)} is not loopback, so the dashboard needs a token.`;
    throw new ZaxyError('invalid_settings', message, { remediation });
  }
  if (token !== undefined && (token.length < MIN_TOKEN_LENGTH || /[^!-~]/.test(token)))
    throw new ZaxyError(
      'invalid_settings',
      'ZAXY_DASHBOARD_TOKEN cannot be used: it is too short or has an invalid character.',
      { remediation },
    );
}

export function checkHost({ headers, socket }: IncomingMessage, hosts: readonly string[]): void {
  const ownAddress = socket.localAddress?.replace(/^::ffff:/, '') ?? '';
  if (isExpectedHost(headers, { listed: [ownAddress, ...hosts] })) return;
  throw new ZaxyError('forbidden', 'The dashboard does not accept requests for this host name.', {
    remediation: 'Use the address that `zaxy dashboard` printed, or add --allow-host.',
  });
}

/** Another site could not read an answer, but could time it. */
export function checkSite({ headers }: IncomingMessage): void {
  if (isExpectedOrigin(headers) && !isCrossSite(headers)) return;
  throw new ZaxyError('forbidden', 'The dashboard does not accept requests from other sites.', {
    remediation: 'Open the address that `zaxy dashboard` printed.',
  });
}

export function checkToken({ headers }: IncomingMessage, token: string | undefined): void {
  if (token === undefined || isSameSecret(bearerToken(headers) ?? '', token)) return;
  throw new ZaxyError('unauthorized', 'This dashboard needs its token.', {
    remediation: 'Give the value of ZAXY_DASHBOARD_TOKEN.',
  });
}
