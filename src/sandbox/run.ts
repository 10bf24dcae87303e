// One confined command: derive its profile, run it, and see what it met and what it left behind.

import { quote } from "../intent/quote.ts";
import { isSecretName } from "../intent/variables.ts";
import { wildcard } from "../intent/wildcard.ts";
import type { Situation } from "../policy/context.ts";
import type { Verdict } from "../policy/types.ts";
import { visible } from "../policy/wording.ts";
import { limitsMet, MAX_NAMED } from "./explain.ts";
import { disarm } from "./git.ts";
import { type Barred, type Profile, profileOf, type SandboxSettings, UNLISTED } from "./profile.ts";
import type { Connect, Runtime } from "./runtime.ts";
import { hideFromGit, type Janitor, placeStandIns, startJanitor } from "./stand-ins.ts";

type Env = Record<string, string | undefined>;

export type Job = {
  command: string;
  shell: string;
  env: Env;
  situation: Situation;
  settings: SandboxSettings;
  verdict?: Verdict;
  connect: Connect;
  /** Runs a line with `/bin/sh`, and hands `hear` its output. */
  spawn(line: string, env: Env, hear: (output: Buffer) => void): Promise<{ exitCode: number | null }>;
  /** Called at the end, also after a timeout: the limits that the command met, and what the user should look at. */
  report(met: string[], left: string[]): void;
};

/** Errors come last. */
const KEPT_OUTPUT = 64_000;

export async function runConfined({ manager, running }: Runtime, given: Job): Promise<{ exitCode: number | null }> {
  // If a folder were approved meanwhile, the check at the end would take its repositories for this command's work.
  const grants = given.situation.grants?.() ?? [];
  const job = { ...given, situation: { ...given.situation, grants: () => grants } };
  const janitor = process.platform === "linux" ? await startJanitor(job.situation.host) : undefined;
  try {
    const profile = profileOf(job.situation, job.settings, job.verdict);
    const { mounted, env } = prepare(job, profile, janitor);
    const literal = (paths: string[]) => paths.map((path) => ({ path, literal: true as const }));
    const filesystem = {
      allowWrite: literal(profile.writable),
      denyWrite: literal(mounted.map(({ path }) => path)),
      denyRead: literal(profile.hidden.map(({ path }) => path)),
    };
    const line = await manager.wrapWithSandbox(launcher(job.shell, profile.temp), "bash", { filesystem });

    let output = "";
    let exitCode: number | null = null;
    running.add(job.connect);
    try {
      // With no shell left between them, the sandbox dies with Pi.
      ({ exitCode } = await job.spawn(`exec ${line}`, env, (chunk) => {
        output = (output + chunk).slice(-KEPT_OUTPUT);
      }));
      return { exitCode };
    } finally {
      running.delete(job.connect);
      manager.cleanupAfterCommand();
      job.report(limitsMet(output, exitCode !== 0, profile), leftBehind(job, profile, mounted));
    }
  } finally {
    await janitor?.finish();
  }
}

/** A look for updates would raise a dialog about a host that the command has no need of. */
const QUIET = { npm_config_update_notifier: "false", NO_UPDATE_NOTIFIER: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" };

function prepare({ situation: { host }, settings, env, command }: Job, profile: Profile, janitor: Janitor | undefined) {
  const mounted = janitor ? placeStandIns(host, profile, janitor) : profile.readOnly;
  const forGit = janitor && hideFromGit(host, profile, mounted, janitor);
  return { mounted, env: { ...QUIET, ...withoutSecrets(env, settings.keepEnv), ...forGit, TOLLGATE_COMMAND: command } };
}

export function withoutSecrets(env: Env, keep: readonly string[]): Env {
  // git's KEY is the name of a setting, and git does not start without it.
  const kept = [...keep, "GIT_CONFIG_KEY_*"].map(wildcard);
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !isSecretName(name) || kept.some((matches) => matches(name))),
  );
}

/**
 * The command travels in a variable, since the runtime would quote it three times over. Private addresses
 * go to the proxy like any other, because there is no direct route.
 */
const launcher = (shell: string, temp: string) => `set -- "$TOLLGATE_COMMAND"; unset TOLLGATE_COMMAND
export TMPDIR=${quote(temp)} NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1
exec ${quote(shell)} -c "$1"`;

/** Mounts cover only the names that were known at the start. */
function leftBehind({ situation, settings, verdict }: Job, before: Profile, mounted: Barred[]): string[] {
  const after = profileOf(situation, settings, verdict);
  const known = new Set([
    ...[...mounted, ...before.hidden].map(({ path }) => path),
    ...after.git.configs,
    ...after.git.hooks,
  ]);
  const made = [
    ...after.readOnly.filter(({ why, standIn }) => !standIn && !why.startsWith("a secret")),
    ...after.hidden.filter(({ why }) => why === UNLISTED),
  ].filter(({ path }) => !known.has(path));
  return [
    ...disarm(situation.host, before.git, after.git).map(
      (path) => `${path} was given that name, because git would have obeyed it outside the sandbox.`,
    ),
    ...made.slice(0, MAX_NAMED).map(({ path, why }) => `${path} is new (${why}).`),
  ].map(visible);
}
