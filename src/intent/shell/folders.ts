// `cd`, `pushd` and `popd`.

import type { Args } from "../commands/row.ts";
import { UNKNOWN } from "../effects.ts";
import { locate, realPath } from "../paths.ts";
import { baseOf, touch } from "../touch.ts";
import { type Trace, wasChanged } from "../trace.ts";
import type { Cursor, Outcome } from "./scope.ts";
import type { State } from "./state.ts";
import { restore, setVariable, valuesOf } from "./variables.ts";

export function changeFolder(args: Args, cursor: Cursor): Outcome {
  const [given = valuesOf("HOME", cursor)?.[0] ?? UNKNOWN] = args.operands;
  const target = given === "-" ? (valuesOf("OLDPWD", cursor)?.[0] ?? UNKNOWN) : given;
  const outcome = enter(target, args, cursor, cursor.state.folders);
  return { ...outcome, output: given === "-" ? undefined : outcome.output };
}

export function pushFolder(args: Args, cursor: Cursor): Outcome {
  const { cwd, folders } = cursor.state;
  const [target] = args.operands;
  const rotates = target === undefined || /^(\+\d|-)/.test(target) || args.options.length > 0;
  const outcome = rotates ? enter(UNKNOWN, args, cursor, [undefined]) : enter(target, args, cursor, [cwd, ...folders]);
  return { ...outcome, output: undefined };
}

export function popFolder(args: Args, cursor: Cursor): Outcome {
  const { folders } = cursor.state;
  if (folders.length === 0) return { ok: [], fail: [cursor.state] };
  const [top] = args.operands.length + args.options.length > 0 ? [] : folders;
  return { ...enter(top ?? UNKNOWN, args, cursor, top ? folders.slice(1) : [undefined]), output: undefined };
}

function enter(given: string, args: Args, cursor: Cursor, folders: State["folders"]): Outcome {
  const { state, scope, span } = cursor;
  const { trace, passive } = scope;
  const physical = isPhysical(args, state);
  const target = physical === undefined || isSearched(given, cursor) ? UNKNOWN : given || ".";
  const cwd = destination(target, physical === true, cursor);
  touch(trace, state.cwd, cwd ?? target, { kind: "list", span, passive });

  setVariable("OLDPWD", { values: [state.cwd ?? UNKNOWN] }, cursor);
  const moved = { ...restore(cursor.state, new Map([["PWD", undefined]])), cwd, folders };
  const certain = cwd !== undefined && isWellFormed(args) && canEnter(target, cwd, state, trace);
  return { ok: [moved], fail: certain ? [] : [state], output: "" };
}

const isWellFormed = ({ operands, unclear }: Args) => operands.length < 2 && !unclear;

/** Whether links are followed before `..` is applied. `undefined`: that cannot be told. */
function isPhysical(args: Args, { options }: State): boolean | undefined {
  if (!args.has("-P") && !options.has("physical")) return false;
  return args.has("-L") || options.has("unsure") ? undefined : true;
}

/** Looking at `.` inside a folder needs the same right as entering it. Each folder on the way must be there too. */
function canEnter(target: string, cwd: string, state: State, trace: Trace): boolean {
  const { disk, flavour } = trace.host;
  const asWritten = flavour.path.isAbsolute(target) ? target : `${state.cwd}/${target}`;
  if (!disk.kind(`${cwd}/.`) || (trace.made.size > 0 && wasChanged(trace, realPath(trace.host, cwd)))) return false;
  return (
    !target.includes("..") ||
    ((trace.made.size === 0 || /^(\.\.\/?)+$/.test(target)) && disk.kind(asWritten) !== undefined)
  );
}

/** `CDPATH` may send a relative name anywhere. */
function isSearched(target: string, { state, scope }: Cursor): boolean {
  const searchPath = state.variables.get("CDPATH")?.values[0] ?? scope.trace.host.env.CDPATH;
  return Boolean(searchPath) && !/^(\/|\.\.?(\/|$))/.test(target);
}

/** `cd` takes `..` from the name as written, unless that leads nowhere. */
function destination(target: string, physical: boolean, { state, scope: { trace } }: Cursor): string | undefined {
  const base = baseOf(trace, state.cwd, target);
  if (base === undefined || /[\0\x02]/.test(target)) return undefined;
  if (!physical && !target.includes(".."))
    return trace.host.flavour.path.resolve(base, trace.host.flavour.native(target));
  const { absolute, real } = locate(trace.host, base, target);
  return physical || !trace.host.disk.kind(absolute) ? real : absolute;
}
