// `tollgate approvals`: lists and revokes saved approvals.

import { type Approval, openApprovals } from "../authority/approvals.ts";
import { quoted } from "../config/mistakes.ts";
import { describeApproval } from "../policy/explain.ts";
import { visible } from "../policy/wording.ts";
import { hostAt } from "./gate.ts";
import { paint, report, warn } from "./output.ts";

const lineOf = (approval: Approval): string =>
  `${paint("strong", approval.id)}  ${paint("faint", visible(approval.date.slice(0, 10)))}  ${describeApproval(approval)}`;

export async function approvals([verb = "list", ...ids]: string[], { json }: { json?: boolean }): Promise<number> {
  let exitCode = 0;
  const store = openApprovals(hostAt().agentDir, (problem) => {
    warn(problem);
    exitCode = 1;
  });
  const saved = store.list();
  if (verb === "list" && ids.length === 0) {
    return report(
      json,
      saved,
      () => (saved.length > 0 ? saved.map(lineOf) : ["There are no saved approvals."]),
      exitCode,
    );
  }
  if (verb !== "revoke" || ids.length === 0) throw new Error("Usage: tollgate approvals [revoke <id>...]");
  const revoked = ids.map((id) => {
    const found = saved.find((approval) => approval.id === id.trim().toLowerCase());
    if (!found)
      throw new Error(`No approval has the id ${quoted(id)}, so nothing was revoked. tollgate approvals lists them.`);
    return found;
  });
  for (const { id } of revoked) await store.revoke(id);
  return report(json, { revoked }, () => revoked.map((approval) => `Revoked: ${describeApproval(approval)}`));
}
