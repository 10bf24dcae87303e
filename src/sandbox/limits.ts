// What the policy forbids a confined program to do with a file. The gate's own judging answers.

import type { FilePath, Touch } from "../intent/effects.ts";
import { remembered } from "../intent/memo.ts";
import { contains } from "../intent/paths.ts";
import type { Context, Situation } from "../policy/context.ts";
import { judgeFile } from "../policy/files.ts";
import { answer } from "../policy/grants.ts";
import { isGuarded } from "../policy/guard.ts";
import { builtinRule, isCatchAll, surfaceOf } from "../policy/rules.ts";
import type { Finding, Policy, Rule } from "../policy/types.ts";
import { guardedFinding } from "../policy/unknowns.ts";

export type Access = "read" | "write";

/** Gives the finding that stops an access, if one does. */
export type Limits = (access: Access, path: FilePath) => Finding | undefined;

export const policiesOf = (policy: Policy): Policy[] => (policy.untrusted ? [policy, policy.untrusted] : [policy]);

const PATH_SURFACES = ["path_read", "path_write", "external_directory_read", "external_directory_write"];

/** The rules that name files, each with an access that it is about. */
export const fileRules = remembered((policy: Policy): { rule: Rule; access: Access }[] =>
  policiesOf(policy).flatMap((each) =>
    PATH_SURFACES.flatMap((surface) =>
      surfaceOf(each, surface).specific.map(
        (rule) => ({ rule, access: surface.endsWith("write") ? "write" : "read" }) as const,
      ),
    ),
  ),
);

/** Nobody can be asked from inside a program, and only a rule that names a secret gives it away. */
const forPrograms = remembered((policy: Policy): Policy => {
  const general = (rule: Rule): Rule =>
    isCatchAll(rule) && rule.action !== "deny" ? { ...rule, action: "auto" } : rule;
  return {
    ...policy,
    yolo: false,
    rules: [...policy.rules.map(general), { ...builtinRule("*", "ask", "*"), action: "auto" }],
  };
});

/** Whether a finding comes from the gate's own tables and not from a rule of the user's. */
export const isBuiltIn = ({ rule, guarded }: Finding): boolean => guarded === true || rule.action === "auto";

/** `approved`: what the user has allowed for this one command. */
export function limitsOf({ host, policy, grants }: Situation, approved: readonly Touch[] = []): Limits {
  const worked = new Map();
  const contexts = policiesOf(policy).map(
    (each): Context => ({ host, grants, policy: forPrograms(each), intent: { effects: [] }, runRules: [], worked }),
  );
  // No program starts without the system's files, so a rule for everything binds in the project alone.
  const binds = ({ surface, rule, action }: Finding, { real }: FilePath) => {
    if (action === "allow") return false;
    if (surface.startsWith("external")) return !isCatchAll(rule) && rule.action !== "auto";
    return !isCatchAll(rule) || action === "ask" || contains(host.flavour, host.project.real, real);
  };
  const isApproved = ({ action, secret }: Finding, access: Access, { real }: FilePath) =>
    action === "ask" &&
    approved.some(
      ({ kind, path }) => kind === access && (secret ? path.real === real : contains(host.flavour, path.real, real)),
    );

  return (access, path) => {
    const touch: Touch = { kind: access, path };
    if (access === "write" && isGuarded(path, contexts[0] as Context)) return guardedFinding(touch);
    const stops = contexts.flatMap((context) =>
      judgeFile(touch, context).filter(
        (finding) =>
          binds(finding, path) && answer(finding, context).action !== "allow" && !isApproved(finding, access, path),
      ),
    );
    return stops.find((finding) => !isBuiltIn(finding)) ?? stops[0];
  };
}

/** Stands for any file that a folder may come to hold. */
export function anyFileIn(folder: string): FilePath {
  const path = `${folder === "/" ? "" : folder}/….…`;
  return { written: path, absolute: path, real: path };
}
