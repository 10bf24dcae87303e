// Lists approvals and takes them back.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { describeApproval } from "../../policy/explain.ts";
import { describeGrant, visible } from "../../policy/wording.ts";
import type { Session } from "../session.ts";
import { pick, say } from "./screen.ts";

/** This session's first, then the saved ones, newest first. */
function approvalsOf(session: Session) {
  const own = session.grants.map((grant, index) => ({
    id: `s${index + 1}`,
    text: `${describeGrant(grant)} (this session)`,
    revoke() {
      session.grants = session.grants.filter((each) => each !== grant);
    },
  }));
  const forSubagents = [...session.subagentGrants].flatMap(([child, grants], at) =>
    grants.map((grant, index) => ({
      id: `s${at + 1}.${index + 1}`,
      text: `${describeGrant(grant)} (one subagent)`,
      revoke() {
        session.subagentGrants.set(child, session.subagentGrants.get(child)?.filter((each) => each !== grant) ?? []);
      },
    })),
  );
  const saved = session.approvals.list().map((approval) => ({
    id: approval.id,
    text:
      approval.project === session.host.project.real
        ? `${describeGrant(approval)} (this project)`
        : describeApproval(approval),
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
