// Lower-case words with commas between the groups. Each loose synonym adds noise to a search, so a
// group holds one sense. An irregular form ("stuck") is listed by its base form, since a group is
// found by the first letters of a term.
// A word whose stem is a commoner word is left out: "localize" yields "local".

/** Everyday and trade words for an action. */
const ACTIONS = `undo revert rollback, restore recover, retry reattempt, restart reboot relaunch,
  reload refresh, kill sigkill sigterm, cancel abort, pause suspend, resume continue unpause,
  shutdown teardown, disable deactivate, enable activate, skip ignore omit, bypass circumvent,
  copy duplicate clone, move relocate, replace swap substitute, overwrite clobber,
  combine merge consolidate, split separate, join concatenate concat, shorten truncate trim,
  clean cleanup tidy, purge wipe clear, prune evict, refactor restructure reorganize,
  rewrite rework reimplement, convert transform, parse decode deserialize, encode serialize marshal,
  compress zip gzip, unzip decompress unpack extract, fetch retrieve download,
  send transmit dispatch, search find lookup, call invoke, throw raise, wait sleep await,
  postpone defer delay, increase raise bump, decrease reduce lower, upgrade bump update,
  pin lock freeze, uninstall remove, deprecate retire sunset, abandon discard scrap,
  investigate debug diagnose troubleshoot, inspect examine, monitor watch,
  measure benchmark profile, optimize speedup tune, allow permit, forbid prohibit disallow,
  deny reject refuse, approve accept lgtm, notify alert, loop iterate, traverse walk crawl,
  compile build transpile, scaffold boilerplate template`;

/** States and symptoms. */
const SYMPTOMS = `hang freeze stall unresponsive, slow sluggish lag laggy, latency delay lag,
  speed performance perf, flaky intermittent sporadic nondeterministic, crash panic segfault,
  error exception, traceback stacktrace backtrace, stale outdated obsolete, missing absent,
  empty blank, null nil, wrong incorrect, invalid malformed, corrupt garbled mangled,
  mismatch discrepancy inconsistent, conflict clash collision, offline unreachable unavailable,
  outage downtime incident, expire timeout, spike surge burst, bottleneck hotspot,
  noisy verbose chatty, quiet silent, suppress silence mute, unused dead unreferenced,
  redundant unnecessary unneeded, required mandatory, immutable readonly, infinite endless forever,
  circular cyclic cycle, parallel concurrent simultaneous, sequential serial,
  workaround hack stopgap, typo misspelling, pitfall gotcha caveat, cause reason culprit,
  drawback downside, unique distinct, random rand rng`;

/** Web and backend. */
const WEB = `endpoint route, url link uri, website site, backend server, middleware interceptor,
  callback handler listener, throttle ratelimit, quota limit, cache memoize, pagination paging,
  websocket ws, proxy gateway, hostname host domain, email mail, cron crontab schedule,
  plugin extension addon, wrapper adapter shim, publish emit broadcast, subscriber consumer,
  batch bulk, invoice bill, scrape crawl`;

/** Databases and data. */
const DATA = `row record, column field, seed populate, backup snapshot dump,
  replica standby follower, shard partition, dedupe deduplicate duplicate, dataset corpus,
  aggregate rollup, chart graph plot, metric statistic stats, average mean avg, sum total,
  outlier anomaly, threshold cutoff, predict forecast, embedding vector, spreadsheet sheet xlsx,
  dictionary dict hashmap, hash checksum digest, timezone tz, timestamp datetime,
  expiry expiration ttl`;

/** Systems and operations. */
const SYSTEMS = `lock mutex, memory ram, cpu processor, disk storage, binary exe,
  terminal console shell, container docker, pipeline workflow ci, telemetry metric,
  heartbeat healthcheck, emulator simulator, phone mobile`;

/** Security. */
const SECURITY = `password passphrase passwd pwd, credential creds secret,
  permission privilege perms, vulnerability vuln cve, sanitize escape, redact mask scrub,
  encrypt cipher, allowlist whitelist, blocklist blacklist denylist, login signin logon,
  logout signout, signup register registration, ssl tls, mfa 2fa, unauthorized 401, forbidden 403`;

/** Tests, version control, documents and releases. */
const PROCESS = `mock stub fake, assert expect, reproduce repro, pr mr, diff patch,
  hotfix bugfix patch, master trunk, ticket issue, changelog changeset, guide tutorial walkthrough,
  comment docstring, example sample demo, prototype poc, proposal rfc, summary overview recap,
  rule convention guideline`;

/** User interfaces. */
const INTERFACES = `popup modal dialog, dropdown picker combobox, toast snackbar notification,
  tooltip popover, sidebar drawer, spinner loader, click tap press, shortcut hotkey keybinding,
  font typeface typography, style css stylesheet, theme palette, spacing padding margin,
  flicker flash blink, stutter jank janky, widget component, transparent opacity,
  translate i18n l10n`;

/** Clippings and abbreviations. */
const CLIPPINGS = `argument arg, parameter param, variable var, function func fn, command cmd,
  config cfg conf, dependency dep, package pkg, source src, destination dest dst,
  temporary temp tmp, initialize init, implementation impl, information info, utility helper,
  development dev, administrator admin, authz auth, authentication authn, certificate cert,
  reference ref, request req, response resp, error err, context ctx, connection conn,
  transaction txn tx, index idx, column col, string str, integer int, boolean bool, character char,
  number num, object obj, attribute attr, property prop, element elem, expression expr,
  regex regexp, pointer ptr, buffer buf, allocate malloc, length len, address addr, button btn,
  image img, navigation nav navbar, background bg, previous prev, synchronize sync,
  asynchronous async, calculate calc compute, evaluate eval, execute exec, benchmark bench,
  architecture arch, infrastructure infra, millisecond ms, megabyte mb, gigabyte gb, markdown md,
  yaml yml, mongodb mongo, node nodejs`;

/** Forms that the stemmer keeps apart. */
const FORMS = `analyze analyse analysis, verify verification, modify modification,
  notify notification, classify classification, simplify simplification, resolve resolution,
  define definition, describe description, subscribe subscription, recover recovery,
  discover discovery, expand expansion, extend extension, exclude exclusion, include inclusion,
  convert conversion, compare comparison, invoke invocation, revoke revocation, reduce reduction,
  maintain maintenance, stable stability, log logger, scan scanner, debug debugger, parse parser`;

export const SOFTWARE_GROUPS = [
  ACTIONS,
  SYMPTOMS,
  WEB,
  DATA,
  SYSTEMS,
  SECURITY,
  PROCESS,
  INTERFACES,
  CLIPPINGS,
  FORMS,
].join(', ');
