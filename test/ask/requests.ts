// Requests as the policy makes them, for the tests of both ways of asking.

export const AUTO = { surface: "*", pattern: "*", action: "auto", origin: "builtin" };

export const grant = (surface, pattern, more = {}) => ({ surface, pattern, match: "same", ...more });

export const filePath = (written, absolute = written, real = absolute) => ({ written, absolute, real });

function request(tool, input, findings, more = {}) {
  const grants = findings.flatMap((finding) => finding.grant ?? []);
  const verdict = { action: "ask", command: input.command, findings, grants };
  return { id: "1", source: "tool_call", call: { tool, input }, verdict, cwd: "/work/app", ...more };
}

/** The finding that asks about `part` of a command. */
export function asksToRun(command, part, more = {}) {
  const words = part.split(" ");
  const start = command.indexOf(part);
  return {
    effect: { kind: "run", words, risks: [], span: [start, start + part.length] },
    surface: "bash",
    action: "ask",
    rule: AUTO,
    why: "runs code",
    grant: grant("bash", `${words.slice(0, 2).join(" ")} *`),
    ...more,
  };
}

export const shellRequest = (command, parts = [command], more = {}) =>
  request(
    "bash",
    { command },
    parts.map((part) => asksToRun(command, part, more)),
  );

export const outsideRequest = (kind, path, input = {}, tool = kind) =>
  request(tool, { path, ...input }, [
    {
      effect: { kind, path: filePath(path) },
      surface: `external_directory_${kind}`,
      action: "ask",
      rule: AUTO,
      why: "outside the project",
      grant: grant(`external_directory_${kind}`, path.replace(/[^/]*$/, "*"), { match: "under" }),
    },
  ]);

export const toolRequest = (surface, target, input = {}) =>
  request(surface, input, [
    {
      effect: { kind: "use", surface, targets: [target], risks: [] },
      surface,
      action: "ask",
      rule: AUTO,
      grant: grant(surface, target),
    },
  ]);

export const fromSubagent = (asked, agent) => ({ ...asked, agent, subagent: { sessionId: "s-1", parents: [] } });
