// Puts an ask to the registered links that the config names.

import type { AuthorizerLog } from "../../api.ts";
import { consultChain, type Link, linksMayAllow } from "../../authority/chain.ts";
import type { Answer, Request } from "../../authority/request.ts";
import type { Config } from "../../config/load.ts";
import type { Session } from "../session.ts";
import { detailsOf } from "./details.ts";
import { queryOf } from "./query.ts";
import { previewOf } from "./registry.ts";

/** No answer means that every link has deferred. */
export async function askLinks(
  request: Request,
  session: Session,
  { settings }: Config,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const { log, registry } = session;
  const requestId = request.id;
  const mayAllow = linksMayAllow(request.verdict);
  const details = { ...detailsOf(request, previewOf(registry, request.call)), mayAllow };
  const linkLog: AuthorizerLog = {
    review: (event, fields) => log.review(String(event), { ...fields }),
    debug: (event, fields) => log.debug(String(event), { ...fields }),
  };

  const links = [...new Set(settings.authorizerChain)].flatMap((name): Link[] => {
    const authorize = registry.authorizers.get(name);
    // A copy, so that no link can change the call, or what the next one and the user see.
    if (authorize)
      return [
        { name, consult: (signal) => authorize({ ...structuredClone(details), signal }, queryOf(session), linkLog) },
      ];
    log.review("authorizer_chain_unregistered_link", { requestId, name });
    session.notify(`"authorizerChain" names "${name}", which no extension has registered. It is skipped.`);
    return [];
  });
  const onFault = (name: string, error: unknown) => log.review("authorizer_link_failed", { requestId, name, error });
  return consultChain(links, { mayAllow, signal, onFault });
}
