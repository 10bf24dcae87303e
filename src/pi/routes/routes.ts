import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { SessionOf } from "../session.ts";

/** Not built yet. */
export function followRoutes(_pi: ExtensionAPI, _sessionOf: SessionOf): void {}
