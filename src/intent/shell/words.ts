// From the words of the syntax tree to the words that a program gets.

import { type ArithmeticExpression, forEachChild, type ParsedScript, parse, type Word, type WordPart } from "unbash";
import { PLAIN, UNKNOWN } from "../effects.ts";
import { exceed, MAX_NESTING, MAX_WORDS, TOO_DEEP } from "../limits.ts";
import { spend } from "../trace.ts";
import { calculate } from "./arithmetic.ts";
import { expandBraces, hasBraces } from "./braces.ts";
import { joined, type Piece, wordsOf } from "./fields.ts";
import { expandParameter, type Parameter } from "./parameters.ts";
import { type Cursor, unknown, within } from "./scope.ts";
import { UNKNOWN_WORDS } from "./state.ts";
import { checkExtendedGlob, checkLiteral, checkNameEnd } from "./syntax.ts";
import { valuesOf } from "./variables.ts";

/** A word as the arguments that it becomes. */
export function expandWord(word: Word, cursor: Cursor): readonly string[] {
  const braced = hasBraces(word);
  if (!braced && isPlain(word)) return [word.value];
  checkExtendedGlob(word, cursor);
  const words = braced ? expandBraced(word, cursor) : wordsOf(piecesOf(word, cursor), cursor);
  return words.length > MAX_WORDS ? UNKNOWN_WORDS : words;
}

/** A word as one text, as in an assignment: it is neither split nor matched against files. */
export const expandText = (word: Word, cursor: Cursor, assigned = false): string =>
  isPlain(word) ? word.value : joined(piecesOf(word, cursor, assigned));

const isPlain = ({ parts, text }: Word) => !parts && !text.includes("~") && !text.includes("$");

export const expandQuoted = (parts: readonly WordPart[], cursor: Cursor): string =>
  joined(expandParts(parts, true, cursor));

function expandBraced(word: Word, cursor: Cursor): readonly string[] {
  const texts = expandBraces(partsOf(word));
  // To find that there are too many takes time as well.
  spend(cursor.scope.trace, texts?.length ?? MAX_WORDS / 4);
  if (!texts) {
    piecesOf(word, cursor);
    return UNKNOWN_WORDS;
  }
  const inner = { ...cursor, scope: within(cursor) };
  const words = texts.flatMap((text) => expandAlternative(text, inner));
  Object.assign(cursor, { state: inner.state, globbed: inner.globbed });
  return words;
}

/** One of the texts that braces stand for is a word of its own, to be read again. */
function expandAlternative(text: string, cursor: Cursor): readonly string[] {
  if (/^[\w./-]*$/.test(text)) return text ? [text] : [];
  const source = `: ${text.replace(/^#/, "\\#")}`;
  // A range of letters may pass over these two.
  const word = /^[`\\]$/.test(text) ? undefined : onlyArgument(source);
  cursor.scope = { ...cursor.scope, source };
  return word ? wordsOf(piecesOf(word, cursor), cursor) : UNKNOWN_WORDS;
}

function onlyArgument(source: string): Word | undefined {
  const command = parse(source).commands[0]?.command;
  const [word, more] = command?.type === "Command" ? command.args : [];
  return word?.type === "Word" && !more ? word : undefined;
}

function piecesOf(word: Word, cursor: Cursor, assigned = false): Piece[] {
  const parts = partsOf(word);
  if (!word.text.includes("~")) return expandParts(parts, false, cursor);
  // Bash expands a tilde after `=` and `:` in anything that looks like an assignment, such as `of=~/file`.
  const tilde = assigned ? TILDE_IN_VALUE : /^[a-z_]\w*=/i.test(word.text) ? TILDE_IN_ASSIGNMENT : TILDE;
  return parts.flatMap((part, index) => {
    if (part.type !== "Literal") return expandPart(part, false, cursor);
    checkLiteral(part.text, cursor);
    // A quote stands in for the parts around, so that the pattern sees that they are there.
    const [before, after] = [index === 0 ? "" : "'", index === parts.length - 1 ? "" : "'"];
    const texts = `${before}${withoutContinuations(part.text)}${after}`.split(tilde);
    return texts.flatMap((text, at): Piece[] => {
      if (at % 2 === 1) return [{ text: tildeValue(text, cursor), as: "quoted" }];
      return literal(text.slice(at === 0 ? before.length : 0, at === texts.length - 1 && after ? -1 : undefined));
    });
  });
}

const withoutContinuations = (text: string) => text.replace(/(\\[^\n])|\\\n/g, "$1");

const partsOf = ({ parts, text, value, pos, end }: Word): readonly WordPart[] =>
  parts ?? [{ type: "Literal", text, value, pos, end }];

function expandParts(parts: readonly WordPart[], quoted: boolean, cursor: Cursor): Piece[] {
  if (parts.length === 1) return expandPart(parts[0] as WordPart, quoted, cursor);
  return parts.flatMap((part) => expandPart(part, quoted, cursor));
}

const TILDE = /^~([\w.+-]*)(?=\/|$)/;
const TILDE_IN_VALUE = /(?<=^|:)~([\w.+-]*)(?=[/:]|$)/;
const TILDE_IN_ASSIGNMENT = /(?<=^\w+=|:)~([\w.+-]*)(?=[/:]|$)/;

function tildeValue(user: string, cursor: Cursor): string {
  const { home, env } = cursor.scope.trace.host;
  const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : undefined;
  if (variable) return valuesOf(variable, cursor)?.[0] ?? home.absolute;
  return user === env.USER && home.absolute.endsWith(`/${user}`) ? home.absolute : `/${UNKNOWN}`;
}

function literal(text: string): Piece[] {
  if (!text.includes("\\")) return text ? [{ text, as: "bare" }] : [];
  return text.split(/\\(.)/s).flatMap((each, index): Piece[] => {
    const escaped = index % 2 === 1;
    return each === "" || (escaped && each === "\n") ? [] : [{ text: each, as: escaped ? "quoted" : "bare" }];
  });
}

function expandPart(part: WordPart, quoted: boolean, cursor: Cursor): Piece[] {
  switch (part.type) {
    case "Literal":
    case "Glob":
    case "BraceExpansion":
      return written(part, quoted, cursor);
    case "DoubleQuoted":
    case "LocaleString":
      return doubleQuoted(part.parts, cursor);
    case "SimpleExpansion":
      checkNameEnd(part, cursor);
      return parameter({ parameter: withoutContinuations(part.text.slice(1)) }, quoted, cursor);
    case "ParameterExpansion":
      return parameter(part, quoted, cursor);
    default:
      return [singlePiece(part, quoted, cursor)];
  }
}

type Part<Type> = Extract<WordPart, { type: Type }>;

function written(part: Part<"Literal" | "Glob" | "BraceExpansion">, quoted: boolean, cursor: Cursor): Piece[] {
  const { text } = part;
  if (part.type !== "Literal" && part.parts) {
    return [...literal(text.slice(0, 1)), ...expandParts(part.parts, quoted, cursor), ...literal(text.slice(-1))];
  }
  checkLiteral(text, cursor);
  return quoted ? [{ text: part.type === "Literal" ? part.value : text, as: "quoted" }] : literal(text);
}

function doubleQuoted(parts: readonly WordPart[], cursor: Cursor): Piece[] {
  if (parts.length === 0) return [{ text: "", as: "quoted" }];
  const each = parts.map((part) => expandPart(part, true, cursor));
  const pieces = each.flat();
  // Beside a `@` list, bash may leave the words of a `*` list apart.
  const has = (list: RegExp) => parts.some(({ type, text }) => type !== "Literal" && list.test(text));
  if (parts.length > 1 && has(/^\$\{(\w+\[)?\*/) && has(/^\$\{?(\w+\[)?@/)) return [{ text: UNKNOWN, as: "split" }];
  // With an empty list in them, quotes around nothing are no word.
  return each.some(({ length }) => length === 0) && pieces.every(({ text }) => text === "") ? [] : pieces;
}

type SinglePart = Part<
  `${"Single" | "AnsiC"}Quoted` | `${"Command" | "Arithmetic"}Expansion` | "ProcessSubstitution" | "ExtendedGlob"
>;

function singlePiece(part: SinglePart, quoted: boolean, cursor: Cursor): Piece {
  switch (part.type) {
    case "SingleQuoted":
      return { text: part.value, as: "quoted" };
    case "AnsiCQuoted":
      return { text: ansiText(part), as: "quoted" };
    case "CommandExpansion":
      return { text: substitute(part, cursor), as: quoted ? "quoted" : "split" };
    case "ProcessSubstitution":
      substitute(part, cursor);
      return { text: "/dev/fd/63", as: "quoted" };
    case "ArithmeticExpansion":
      evaluate(part.expression, cursor);
      return { text: PLAIN, as: "quoted" };
    case "ExtendedGlob":
      expandParts(part.parts ?? [], false, cursor);
      return { text: UNKNOWN, as: "split" };
  }
}

/** Bash cuts the text at a NUL. The parser drops a backslash before a line break, which bash keeps. */
const ansiText = ({ text, value }: Part<"AnsiCQuoted">) =>
  text.includes("\\\n") ? UNKNOWN : value.replace(/\0.*/s, "").replace(/[\x01\x02]/g, UNKNOWN);

function parameter(part: Parameter, quoted: boolean, cursor: Cursor): Piece[] {
  return expandParameter(part, quoted, cursor, (word, inQuotes) => {
    const { progress } = cursor.scope;
    if (progress.depth++ > MAX_NESTING) exceed(TOO_DEEP);
    const pieces = inQuotes ? partsOf(word).flatMap((each) => inQuotedOperand(each, cursor)) : piecesOf(word, cursor);
    progress.depth--;
    return pieces;
  });
}

/** In `"${name:-operand}"`, single quotes and most backslashes are plain text. */
function inQuotedOperand(part: WordPart, cursor: Cursor): Piece[] {
  if (part.type === "Literal") checkLiteral(part.text, cursor);
  if (part.type === "Literal") return [{ text: part.text.replace(/\\([$`"\\}])|\\\n/g, "$1"), as: "quoted" }];
  if (part.type !== "SingleQuoted" && part.type !== "AnsiCQuoted") return expandPart(part, true, cursor);
  if (/\$[({]|`/.test(part.value)) calculate(part.value, cursor);
  return [{ text: /[$`"\\]/.test(part.text) ? UNKNOWN : part.text, as: "quoted" }];
}

export function substitute(
  { script, text }: { script: ParsedScript | undefined; text: string },
  cursor: Cursor,
): string {
  if (!script) {
    unknown(cursor, "a substitution could not be read", "syntax");
    return UNKNOWN;
  }
  const scope = script.source === undefined ? cursor.scope : { ...within(cursor), source: script.source };
  // `${ command; }` runs in the present shell.
  if (text.startsWith("${")) unknown(cursor, "a substitution in braces needs bash 5.3 and is not followed", "syntax");
  const output = scope.walker.subshell(script, cursor.state, scope);
  let end = output.length;
  while (output[end - 1] === "\n") end--;
  return output.slice(0, end);
}

/** Does the expansions in an arithmetic expression, then follows the text that they leave. */
export function evaluate(expression: ArithmeticExpression | undefined, cursor: Cursor): void {
  let text = "";
  const pending: (ArithmeticExpression | string)[] = expression ? [expression] : [];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (typeof node === "string") text += node;
    else if (node.type === "ArithmeticCommandExpansion") text += substitute(node, cursor);
    else if (node.type === "ArithmeticWord")
      text += node.parts ? expandQuoted(node.parts, cursor) : plainOperand(node.value, cursor);
    else pending.push(...piecesOfOperation(node).reverse());
  }
  calculate(text, cursor);
}

const plainOperand = (text: string, cursor: Cursor) =>
  text.replace(/\$(\w+|[$?!#])/g, (_, name: string) => valuesOf(name, cursor)?.[0] ?? "");

function piecesOfOperation(node: ArithmeticExpression): (ArithmeticExpression | string)[] {
  if (node.type === "ArithmeticBinary") return [node.left, ` ${node.operator} `, node.right];
  if (node.type === "ArithmeticUnary")
    return node.prefix ? [node.operator, node.operand] : [node.operand, node.operator];
  const children: (ArithmeticExpression | string)[] = ["("];
  forEachChild(node, (child) => children.push(child as ArithmeticExpression, " "));
  return [...children, ")"];
}
