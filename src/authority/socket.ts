// One question and one reply for each connection, as lines of JSON. Hanging up withdraws the question.

import { connect, createServer, type Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import { type Reply, replyIn, unavailable } from "./message.ts";
import { makeFolder, removeAbandoned } from "./socket-folder.ts";

const MAX_BYTES = 16_000_000;
const TOO_LARGE = `it is larger than ${MAX_BYTES / 1e6} MB`;
const MAX_CONNECTIONS = 512;
/** How long a question may stall, and how long a parent may take to show that it is running. */
const SILENCE_MS = 5000;

/** Answers a question that has not been checked yet. `withdrawn` fires if its sender goes away. */
export type Serve = (question: unknown, withdrawn: AbortSignal) => Promise<Reply>;

const addressIn = (folder: string) =>
  process.platform === "win32" ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, "socket");

/** Gives the new folder, which only this user can enter. It lasts as long as the process, and never prolongs that. */
export function listen(serve: Serve, onError: (error: unknown) => void): string {
  const folder = makeFolder();
  // Start-up does not wait for this. No child can be ready sooner.
  setImmediate(() => {
    const server = createServer((socket) => attend(socket, serve));
    server.maxConnections = MAX_CONNECTIONS;
    server.on("error", onError).listen(addressIn(folder)).unref();
    void removeAbandoned(dirname(folder));
  }).unref();
  return folder;
}

async function attend(socket: Socket, serve: Serve): Promise<void> {
  const withdrawn = new AbortController();
  socket.unref().setTimeout(SILENCE_MS, () => socket.destroy());
  socket.on("close", () => withdrawn.abort());
  // A sign of life, which JSON ignores. A parent that is suspended or blocked still accepts connections.
  socket.write(" ");
  let reply: Reply;
  try {
    const question = await firstLine(socket);
    socket.setTimeout(0);
    reply = await serve(question, withdrawn.signal);
  } catch (error) {
    reply = { answer: unavailable(`The parent session refused the request: ${(error as Error).message}`) };
  }
  socket.end(`${JSON.stringify(reply)}\n`, () => socket.destroy());
}

/** Whatever follows that line is read and dropped, so that a hang-up is noticed. */
function firstLine(socket: Socket): Promise<unknown> {
  const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
  const chunks: Buffer[] = [];
  let size = 0;
  function collect(chunk: Buffer): void {
    const end = chunk.indexOf("\n");
    size += end < 0 ? chunk.length : end;
    chunks.push(chunk);
    if (end < 0 && size <= MAX_BYTES) return;
    socket.off("data", collect);
    if (size > MAX_BYTES) reject(new Error(TOO_LARGE));
    else resolve(Buffer.concat(chunks, size));
  }
  socket.on("data", collect).on("error", reject);
  socket.on("close", () => reject(new Error("the connection was closed")));
  return promise.then((line) => JSON.parse(line.toString()));
}

/** Gives nothing if nobody listens in that folder. */
export async function send(folder: string, question: object, withdrawn: AbortSignal): Promise<Reply | undefined> {
  const line = `${JSON.stringify(question)}\n`;
  if (Buffer.byteLength(line) > MAX_BYTES)
    return { answer: unavailable(`The call cannot be put to the parent session: ${TOO_LARGE}`) };
  const socket = connect({ path: addressIn(folder), signal: withdrawn });
  socket.setTimeout(SILENCE_MS, () => socket.destroy(new Error("it is suspended or blocked")));
  socket.once("data", () => socket.setTimeout(0));
  try {
    socket.write(line);
    return replyIn(await firstLine(socket));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ECONNREFUSED") return undefined;
    return { answer: unavailable(`The parent session gave no answer: ${message}`) };
  } finally {
    socket.destroy();
  }
}
