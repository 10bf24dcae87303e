// Every way to an MCP server ends in one list of names on the `mcp` surface.
import type { Risk, Use } from "../effects.ts";
import { CONTEXT_TOOLS } from "./context-mode.ts";
import { guessed } from "./guess.ts";
import {
  BY_MCP,
  type Call,
  decoded,
  type Input,
  isGiven,
  isRecord,
  type Step,
  type ToolRow,
  unreadable,
} from "./row.ts";

const mcp = (targets: string[], ...risks: Risk[]): Use => ({
  kind: "use",
  surface: "mcp",
  targets: [...new Set(targets)],
  risks,
});

const underscored = (name: string) => name.replace(/\W/g, "_");

/** Tool names turn `-` into `_`, and a rule may have either. */
const spellings = (name: string) => [...new Set([name, underscored(name), name.replaceAll("_", "-")])];

type Target = { server?: string | undefined; tool: string };

/** The server that a tool's name starts or ends with, the longest first, and the rest of the name. */
function split(name: string, servers: readonly string[]): Target | undefined {
  const flat = underscored(name);
  const longestFirst = servers.toSorted((a, b) => b.length - a.length);
  // pi-mcp-adapter can shorten `docs-mcp` to `docs`.
  for (const short of [/^$/, /_?mcp$/]) {
    for (const server of longestFirst) {
      const prefix = `${underscored(server).replace(short, "")}_`;
      if (flat.startsWith(prefix)) return { server, tool: name.slice(prefix.length).replace(/^_/, "") };
    }
  }
  return undefined;
}

/** The server and tool that the `mcp` proxy takes a name to mean. */
function resolve(call: Named, name: string, server: string | undefined): Target {
  if (server) return split(name, [server]) ?? { server, tool: name };
  const colon = name.indexOf(":");
  if (colon > 0) return { server: name.slice(0, colon), tool: name.slice(colon + 1) };
  return split(name, call.servers) ?? { server: call.servers.find((one) => name.endsWith(`_${one}`)), tool: name };
}

function names({ server, tool }: Target): string[] {
  // Pi adds a hash to a name that clashes with another.
  const tools = [tool, tool.replace(/_[\da-f]{8}$/, "")].flatMap(spellings);
  const servers = server ? spellings(server) : [];
  return [
    ...servers.flatMap((one) => tools.flatMap((name) => [`${one}:${name}`, `${one}_${name}`])),
    ...servers,
    ...tools,
  ];
}

function calls(call: Call, target: Target, args: unknown, first: string[], raw: string[]): Step[] {
  const use = mcp([...first, ...names(target), ...raw, "mcp_call"], "tool");
  if (call.about?.readOnlyHint) use.note = "Its server says that it only reads. Nothing checks that.";
  const input = decoded(args);
  if (isGiven(input) && !isRecord(input)) return [use, unreadable("list of arguments")];
  const row = CONTEXT_TOOLS.find((known) => known.names.includes(target.tool));
  return [use, ...((isRecord(input) && row?.does(input, call)) || guessed(call, input))];
}

const onServer = (server: string | undefined) =>
  (server ? spellings(server) : []).flatMap((one) => [`mcp_server_${one}`, one]);

function proxyCall(call: Call, tool: string, server: string | undefined): Step[] {
  const [args, more] = [call.input.args, call.input.arguments].filter(isGiven);
  return [...calls(call, resolve(call, tool, server), args, [], [tool]), ...(more ? guessed(call, decoded(more)) : [])];
}

const PROXY_FIELDS = ["tool", "server", "connect", "action", "describe", "instructions", "search", "url"] as const;
type Proxy = Partial<Record<(typeof PROXY_FIELDS)[number], string>>;

// A lookup's first name is its own, so that approving it never approves a call.
function lookup(call: Call, { server, describe, instructions, search }: Proxy): string[] {
  if (describe) return ["mcp_describe", ...names(resolve(call, describe, server)), describe];
  if (instructions) return ["mcp_describe", ...onServer(instructions)];
  if (search) return ["mcp_search", ...onServer(server), search];
  return server ? [...onServer(server), "mcp_list"] : ["mcp_status"];
}

function proxy(input: Input, call: Call): Step[] {
  if (PROXY_FIELDS.some((name) => isGiven(input[name]) && typeof input[name] !== "string"))
    return [unreadable("target")];
  const { tool, server, connect, action, url }: Proxy = input;
  // Each field that acts is judged, whichever of them the adapter would prefer.
  const steps = tool ? proxyCall(call, tool, server) : [];
  if (connect)
    steps.push(mcp([...spellings(connect).flatMap((one) => [`mcp_connect_${one}`, one]), "mcp_connect"], "tool"));
  if (action === "install") {
    const installs = mcp([`mcp_install_${url}`, ...onServer(server), "mcp_install"], "configures", "network");
    steps.push({ ...installs, guarded: "adds a server to Pi's MCP config" });
  } else if (action) steps.push(mcp([`mcp_action_${action}`, ...onServer(server)], "tool"));
  return steps.length > 0 ? steps : [mcp(lookup(call, input))];
}

/** The steps of a tool that is named after its server, or that Pi says belongs to one. */
export function mcpSteps(call: Call): Step[] | undefined {
  const { tool: name, input, about } = call;
  if (mayBeProxy(name) && !about?.mcpTool && typeof input.tool === "string") {
    const rest = name.slice(PREFIX.length);
    const servers = about?.mcpServer ? [about.mcpServer] : call.servers;
    const server = servers.find((one) => underscored(one) === underscored(rest));
    if (server || !split(rest, servers)) return proxyCall(call, input.tool, server ?? rest);
  }
  const target = targetOf(call);
  return target && calls(call, target, input, [name], []);
}

const PREFIX = "mcp__";

/** pi-mcp-adapter's `mcp__<server>` takes the tool's name as an argument. */
export const mayBeProxy = (name: string): boolean => name.startsWith(PREFIX) && !name.includes("__", PREFIX.length);

type Named = Pick<Call, "tool" | "about" | "servers">;

function targetOf(call: Named): Target | undefined {
  const { mcpServer: server, mcpTool: tool } = call.about ?? {};
  const prefixed = call.tool.startsWith(PREFIX);
  const rest = prefixed ? call.tool.slice(PREFIX.length) : call.tool;
  if (server) return tool ? { server, tool } : resolve(call, rest, server);
  // Without a server, `mcpTool` says only that this is an MCP tool.
  return ownerOf(rest, call.servers, prefixed) ?? (tool ? { tool } : undefined);
}

/** Whether pi-mcp-adapter could give this name to a server's tool, under any of its prefix settings. */
export function isDirectName(name: string, server: string, tool: string): boolean {
  const flat = underscored(name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name);
  return flat.endsWith(underscored(tool)) && [flat, split(flat, [server])?.tool].includes(underscored(tool));
}

/** The names on the `mcp` surface of every call to this tool, if it is a server's. */
export function mcpNames(call: Named): string[] | undefined {
  const target = targetOf(call);
  return target && [call.tool, ...names(target), "mcp_call"];
}

function ownerOf(name: string, servers: readonly string[], prefixed: boolean): Target | undefined {
  if (!prefixed) return split(name, servers);
  // `a_b__c` belongs to `a_b`, even if only `a` is configured.
  const exact = servers.filter((server) => !name.includes("__") || name.startsWith(`${underscored(server)}__`));
  const [server, ...tool] = name.split(name.includes("__") ? "__" : "_");
  return split(name, exact) ?? { server, tool: tool.join("_") };
}

const serverIn = (input: Input) => (typeof input.server === "string" ? input.server : undefined);

export const MCP_TOOLS: ToolRow[] = [
  {
    names: ["read_mcp_resource"],
    from: "Pi",
    ways: BY_MCP,
    does: (input, call) => calls(call, { server: serverIn(input), tool: call.tool }, { uri: input.uri }, [], []),
    examples: [
      [{ server: "docs", uri: "docs://a" }, "use mcp docs:read_mcp_resource (tool)"],
      [
        { server: "docs", uri: "file:///home/a" },
        "use mcp docs:read_mcp_resource (tool)",
        "guessed read /home/a",
        "guessed write /home/a",
      ],
    ],
  },
  {
    names: ["list_mcp_resources", "list_mcp_resource_templates"],
    from: "Pi",
    ways: BY_MCP,
    does: (input) => [mcp([...onServer(serverIn(input)), "mcp_list"])],
    examples: [
      [{ server: "docs" }, "use mcp mcp_server_docs"],
      [{}, "use mcp mcp_list"],
    ],
  },
  {
    names: ["mcp"],
    from: "pi-mcp-adapter",
    ways: BY_MCP,
    does: proxy,
    examples: [
      [{ tool: "docs:search" }, "use mcp docs:search (tool)"],
      [
        { server: "docs", tool: "docs_load", args: '{"path":"a"}' },
        "use mcp docs:load (tool)",
        "guessed read a",
        "guessed write a",
      ],
      [
        { tool: "docs:load", arguments: { path: "a" } },
        "use mcp docs:load (tool)",
        "guessed read a",
        "guessed write a",
      ],
      [{ tool: "docs:load", args: "{path" }, "use mcp docs:load (tool)", "unknown syntax"],
      [
        { tool: "ctx:ctx_execute", args: { language: "shell", code: "ls" } },
        "use mcp ctx:ctx_execute (tool)",
        "shell ls",
      ],
      [{ tool: ["docs:load"] }, "unknown syntax"],
      [{ connect: "docs" }, "use mcp mcp_connect_docs (tool)"],
      [
        { action: "install", url: "https://example.com" },
        "use mcp mcp_install_https://example.com (configures,network)",
      ],
      [{ action: "auth-start", tool: "a:b" }, "use mcp a:b (tool)", "use mcp mcp_action_auth-start (tool)"],
      [{ describe: "docs:search" }, "use mcp mcp_describe"],
      [{ instructions: "docs" }, "use mcp mcp_describe"],
      [{ search: "tickets" }, "use mcp mcp_search"],
      [{ server: "docs" }, "use mcp mcp_server_docs"],
      [{}, "use mcp mcp_status"],
    ],
  },
];
