// The many ways to name a resource to kubectl.

import type { Operand } from "../../effects.ts";

const SHORT_KINDS = `po:pod ns:namespace no:node svc:service deploy:deployment sts:statefulset ds:daemonset rs:replicaset
  cm:configmap cj:cronjob sa:serviceaccount pv:persistentvolume pvc:persistentvolumeclaim crd:customresourcedefinition
  ing:ingress netpol:networkpolicy sc:storageclass hpa:horizontalpodautoscaler pdb:poddisruptionbudget ev:event
  rc:replicationcontroller quota:resourcequota`;

/** `pods`, `Pod` and `po` are one kind, and so is `deployments.apps` with `deploy`. */
function spellingsOf(given: string): string[] {
  const [word = ""] = given.toLowerCase().split(".");
  const singular = word.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<!s)s$/, "");
  const pairs = SHORT_KINDS.split(/\s+/).map((pair) => pair.split(":"));
  const [short = word, kind = singular] = pairs.find((pair) => pair[0] === word || pair[1] === singular) ?? [];
  return [given, short, kind, `${kind.replace(/(?<![aeiou])y$/, "ie").replace(/s$/, "se")}s`];
}

const KINDS = /^[a-z][\w.,-]{0,200}$/i;
/** After these a bare word is a name, and not a kind. */
const IMPLIED: [verbs: RegExp, kind: string][] = [
  [/^(logs|exec|attach|port-forward|debug)$/, "pod"],
  [/^(drain|cordon|uncordon)$/, "node"],
];

/** The verb, one operand for every kind and `kind/name` that is given, and then the names in any order. */
export function resourceOperands(operands: Operand[]): Operand[] {
  // The value of an option that the row does not know may stand anywhere.
  const words = operands.filter(({ text, loose }) => !(loose && /^\d|=/.test(text)));
  const verbs = words.splice(0, /^(rollout|set)$/.test(words[0]?.text ?? "") ? 2 : 1);
  const implied = IMPLIED.find(([verb]) => verb.test(verbs[0]?.text ?? ""))?.[1];
  const shared = implied ?? (KINDS.test(words[0]?.text ?? "") ? words.shift()?.text : undefined);
  const kindsOf = (kinds = "") => (KINDS.test(kinds) ? kinds.split(",", 20).flatMap(spellingsOf) : []);
  const common = kindsOf(shared);
  const aliases = new Set(common);
  const names = words.map(({ text }) => {
    const [, kind, name = text] = /^([\w.-]+)\/(.+)/s.exec(text) ?? [];
    for (const each of kind ? kindsOf(kind) : common) aliases.add(each).add(`${each}/${name}`);
    return { text: name, loose: true };
  });
  if (aliases.size === 0) return operands;
  return [...verbs, { text: shared ?? "", aliases: [...aliases], loose: implied !== undefined }, ...names];
}
