// A tool that nothing could allow leaves the model's list. That saves wasted calls; the gate still judges each one.

import { each, field } from "../../intent/tools/row.ts";
import { isFullyDenied } from "../../policy/reachable.ts";
import type { Session } from "../session.ts";
import { aboutTool } from "./about.ts";

/** Pi keeps the set of active tools across a reload or resume, so what the gate took is kept in the session too. */
const ENTRY = "pi-tollgate/hidden-tools/v1";

export function hideDeniedTools(session: Session): void {
  const { pi, ctx } = session;
  const { policy } = session.config();
  const isDenied = (tool: string) => isFullyDenied(tool, policy, aboutTool(tool, session));
  const entry = ctx.sessionManager.getBranch().findLast((one) => one.type === "custom" && one.customType === ENTRY);
  const taken = each(field(field(entry, "data"), "tools")).map(String);
  const active = pi.getActiveTools();
  const { shown = [], hidden = [] } = Object.groupBy(new Set([...active, ...taken]), (tool) =>
    isDenied(tool) ? "hidden" : "shown",
  );
  // Any change to the list costs the provider's cache.
  if (shown.join() !== active.join()) pi.setActiveTools(shown);
  if (hidden.toSorted().join() !== taken.join()) pi.appendEntry(ENTRY, { tools: hidden.toSorted() });
}
