// The review and debug logs. A call only queues its record; all else happens after it has returned.

import type { Answer, Request } from "../authority/request.ts";
import { withoutBodies } from "./contents.ts";
import { callerFields, type Fields, type PartialRequest, requestFields, settledFields } from "./fields.ts";
import { appendLines, type Stream } from "./files.ts";
import { GATE_ERROR, outcomeOf } from "./outcome.ts";
import { mapStrings, redactDeep, secretsOf } from "./redact.ts";

type Settings = Readonly<{ permissionReviewLog: boolean; debugLog: boolean; reviewLogFieldMaxWidth: number }>;

export type Log = {
  review(event: string, fields?: Fields): void;
  debug(event: string, fields?: Fields): void;
  /** The call is put to the chain and the user. */
  waiting(request: Request): void;
  /** For every judged call. There is no answer if the verdict itself has decided. */
  settled(request: Request, answer?: Answer): void;
  failed(request: PartialRequest, error: unknown): void;
  /** Writes all that is queued, before it returns. */
  flush(): void;
};

type Queued = { stream: Stream; event: string; time: number; width: number; fields: () => Fields };

const DELAY_MS = 50;
const MAX_QUEUED = 1000;

/** Values that programs match on. */
const NEVER_CUT = /^(?:requestId|toolCallId|resolution|source|kind|action|origin|lifetime|answeredBy)$/;
/** JSON leaves these as they are, yet a terminal or a line reader acts on them. */
const ACTIVE = /[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069]/g;

const cut = (text: string, width: number) => (text.length > width ? `${text.slice(0, width).toWellFormed()}…` : text);

function cleaned({ fields, width }: Queued, secrets: string[]): unknown {
  try {
    // Cutting comes last: half a secret might not be recognised.
    const safe = { ...(redactDeep(mapStrings(fields(), withoutBodies), secrets) as Fields) };
    const preview = safe.toolInputPreview;
    if (preview && typeof preview === "object") safe.toolInputPreview = JSON.stringify(preview);
    return mapStrings(safe, (text, key) => (NEVER_CUT.test(key) ? text : cut(text, width)));
  } catch (error) {
    return { fieldsLost: error instanceof Error ? error.name : true };
  }
}

function lineOf(record: Queued, secrets: string[]): string {
  const { stream, event, time } = record;
  const head = { timestamp: new Date(time).toISOString(), extension: "pi-permission-system", stream, event };
  // The head comes first, and no field replaces it.
  const json = JSON.stringify(Object.assign({ ...head }, cleaned(record, secrets), head));
  return `${json.replace(ACTIVE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
}

function forwardedFields({ id, agent, subagent }: Request): Fields {
  return { requestId: id, requesterAgentName: agent ?? null, requesterSessionId: subagent?.sessionId };
}

export function openLog(given: { agentDir: string; settings: () => Settings; report: (message: string) => void }): Log {
  const { agentDir, settings, report } = given;
  let queue: Queued[] = [];
  let timer: NodeJS.Timeout | undefined;
  let reported = false;

  function notify(stream: Stream, error: unknown) {
    if (reported) return;
    reported = true;
    try {
      report(`The ${stream} log cannot be written, and calls are still checked. ${error}`);
    } catch {
      // The session may be gone by now, and a throw from a timer would end the process.
    }
  }

  function flush() {
    if (queue.length === 0) return;
    const streams = Map.groupBy(queue, (record) => record.stream);
    queue = [];
    clearTimeout(timer);
    process.off("exit", flush);
    const secrets = secretsOf(process.env);
    for (const [stream, records] of streams) {
      try {
        appendLines(agentDir, stream, records.map((record) => lineOf(record, secrets)).join(""));
      } catch (error) {
        notify(stream, error);
      }
    }
  }

  function add(stream: Stream, event: string, fields: () => Fields) {
    const { permissionReviewLog, debugLog, reviewLogFieldMaxWidth: width } = settings();
    if (!(stream === "review" ? permissionReviewLog : debugLog)) return;
    if (queue.length === 0) {
      timer = setTimeout(flush, DELAY_MS).unref();
      process.on("exit", flush);
    }
    // A full queue is written at once: a slow call is better than a gap in the record.
    if (queue.push({ stream, event, time: Date.now(), width, fields }) >= MAX_QUEUED) flush();
  }

  const free =
    (stream: Stream) =>
    (event: string, fields: Fields = {}) => {
      const copy = { ...fields };
      add(stream, event, () => copy);
    };

  function forwarded(request: Request, event: string) {
    if (request.subagent) add("review", `forwarded_permission.${event}`, () => forwardedFields(request));
  }

  return {
    review: free("review"),
    debug: free("debug"),
    waiting(request) {
      forwarded(request, "prompted");
      add("review", "permission_request.waiting", () => requestFields(request));
    },
    settled(request, answer) {
      const outcome = outcomeOf(request, answer);
      const fields = () => settledFields(request, answer, outcome);
      add("debug", "permission.decision", fields);
      if (outcome.event) add("review", `permission_request.${outcome.event}`, fields);
      if (!request.subagent) return;
      const result = outcome.decision.result === "allow" ? "approved" : "denied";
      forwarded(request, answer ? result : `auto_${result}`);
    },
    failed(request, error) {
      const { event, resolution, decidedBy: kind } = GATE_ERROR;
      const command = request.verdict?.command ?? request.call?.input?.command;
      const fields = () => ({ ...callerFields(request), command, resolution, decidedBy: { kind }, error });
      add("review", `permission_request.${event}`, fields);
      add("debug", "permission.decision", () => ({ ...fields(), stack: error instanceof Error ? error.stack : null }));
    },
    flush,
  };
}
