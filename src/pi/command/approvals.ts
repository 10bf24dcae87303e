// Lists approvals and takes them back.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { describeApproval } from "../../policy/explain.ts";
import type { Grant } from "../../policy/types.ts";
import { describeGrant, visible } from "../../policy/wording.ts";
import type { Session } from "../session.ts";
import { shortGrant, shortPath } from "../short-paths.ts";
import { pick, say } from "./screen.ts";

const numbered = new WeakMap<Session, Grant[]>();

/** A grant keeps its number when others are revoked, so an id from an earlier list never names another. */
function idOf(grant: Grant, session: Session): string {
  const seen = numbered.get(session) ?? [];
  numbered.set(session, seen);
  return `s${seen.indexOf(grant) + 1 || seen.push(grant)}`;
}

/** This session's first, then the saved ones, newest first. */
function approvalsOf(session: Session) {
  const project = session.host.project.real;
  const own = session.grants.map((grant) => ({
    id: idOf(grant, session),
    text: `${describeGrant(shortGrant(grant, project))} (this session)`,
    revoke() {
      session.grants = session.grants.filter((each) => each !== grant);
    },
  }));
  const forSubagents = [...session.subagentGrants].flatMap(([child, grants]) =>
    grants.map((grant) => ({
      id: idOf(grant, session),
      text: `${describeGrant(shortGrant(grant))} (one subagent)`,
      revoke() {
        session.subagentGrants.set(child, session.subagentGrants.get(child)?.filter((each) => each !== grant) ?? []);
      },
    })),
  );
  const saved = session.approvals.list().map((approval) => ({
    id: approval.id,
    text:
      approval.project === project
        ? `${describeGrant(shortGrant(approval, project))} (this project)`
        : describeApproval({ ...shortGrant(approval), project: approval.project && shortPath(approval.project) }),
    revoke: () => session.approvals.revoke(approval.id),
  }));
  return [...own, ...forSubagents, ...saved.reverse()].map((each) => ({
    ...each,
    label: `${each.id.padEnd(8)}  ${each.text}`,
  }));
}

export async function showApprovals(session: Session, ctx: ExtensionContext): Promise<void> {
  const approvals = approvalsOf(session);
  if (approvals.length === 0) return say(ctx, ["There are no approvals."]);
  if (!ctx.hasUI)
    return say(
      ctx,
      approvals.map(({ label }) => label),
    );
  const chosen = await pick(ctx, "Approvals: choose one to revoke", approvals);
  if (!chosen) return;
  if (await ctx.ui.confirm("Revoke this approval?", chosen.text)) await revokeApproval(chosen, ctx);
  if (approvalsOf(session).length > 0) await showApprovals(session, ctx);
}

export async function revokeById(session: Session, ctx: ExtensionContext, id: string): Promise<void> {
  if (!id) return showApprovals(session, ctx);
  const found = approvalsOf(session).find((each) => each.id === id.toLowerCase());
  if (found) await revokeApproval(found, ctx);
  else say(ctx, [`No approval has the id "${visible(id)}". /tollgate approvals lists them.`], "warning");
}

async function revokeApproval({ revoke, text }: ReturnType<typeof approvalsOf>[number], ctx: ExtensionContext) {
  await revoke();
  say(ctx, [`Revoked: ${text}`]);
}
