import * as fc from "fast-check";
import { scriptFrom } from "../shell/grammar.ts";
import { fuzz, joined, mutated, oneOf } from "./fuzz.ts";
import { COMMANDS, checkCommand, permissions } from "./oracles.ts";

const MARKS = [
  ..."(){}[]'\"`$\\;&|<>#!=*?~/,.:%-+@ \n0a",
  ...String.raw`(( )) $( $(( $[ [[ ]] ;; << <<< <( && || .. $' \x \u \c {a,b} {1..99999} ** @( [[: $a $@ a= a=( a[ a+=$a;
    ${"${ ${a: ${a/ ${! ${#"} f(){ f; ../ */`.split(/\s+/),
  ..."if then fi for while do done case esac in eval cd time coproc function env xargs printf read declare"
    .split(" ")
    .map((word) => ` ${word} `),
];

const known = oneOf(COMMANDS);
const command = fc.oneof(
  known,
  fc.tuple(known, oneOf([";", "\n", "|", "&&", " ", " $(", "&"]), known).map((parts) => parts.join("")),
  fc.noShrink(fc.noBias(fc.nat())).map(scriptFrom),
  joined(oneOf(MARKS), "", 20),
);

fuzz("the shell walker and the policy", 200, fc.tuple(mutated(command, MARKS), permissions), ([text, permission]) =>
  checkCommand(text, permission),
);
