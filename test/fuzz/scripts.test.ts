import assert from "node:assert/strict";
import * as fc from "fast-check";
import { singleQuoted } from "../shell/grammar.ts";
import { fuzz, joined, mutated, oneOf } from "./fuzz.ts";
import { checkedAction } from "./oracles.ts";

const words = (text) => text.trim().split(/ {2,}|\n\s*/);
const MARKS = [...'/\\[]^:.={}();,!#"$<>|& \n0asyw', "[:", ":]", "[.", "[:alpha:]", "\\\n", "++", "getline", "print"];

const SED = {
  program: "sed",
  whole: words(String.raw`p  1d  $!N  s/a/b/g  s|[|/]|\||2  /a/,/b/{p;q}  \,a,Ip  y/ab/cd/  1~2=  :top  b top  a text
    s/[[:alpha:]]*/&/  #note  0,/[]/]/d  r notes.txt  s/a/b/w out  2,+3l 5`),
  forbidden: ["r .env", "w .env", "s/a/b/w .env", "1e cat .env", "/a/R .env"],
};
const AWK = {
  program: "awk",
  whole: words(String.raw`{print $1}  /a[/]b/  $1>5{n++}  END{print n/2}  BEGIN{FS="\""}  {if(a)print(a>b)}  #note
    {printf "%s",$1>"out"}  {while((getline x<"notes.txt")>0)n+=1e3}  function f(a){return a?1:2}  $0~/"/`),
  forbidden: [
    '{print>".env"}',
    '{getline<".env"}',
    '{system("cat .env")}',
    '{"cat .env"|getline}',
    '{print|"tee .env"}',
  ],
};

const scripts = ({ program, whole, forbidden }) =>
  fc.record({
    program: fc.constant(program),
    before: joined(oneOf(whole), "\n", 4),
    forbidden: oneOf(forbidden),
    after: mutated(fc.oneof(joined(oneOf([...whole, ...forbidden]), "\n", 4), joined(oneOf(MARKS))), MARKS),
  });

const RULES = { "*": "allow", path: { "*.env": "deny" } };

fuzz("the sed and awk readers", 400, fc.oneof(scripts(SED), scripts(AWK)), ({ program, before, forbidden, after }) => {
  const actionOn = (permission, ...lines) =>
    checkedAction(`${program} -- ${singleQuoted(lines.join("\n"))} notes.txt`, permission);
  actionOn({ "*": "auto" }, after);
  // No argument can hold a NUL.
  const rest = after.replaceAll("\0", "");
  assert.notEqual(actionOn(RULES, before, forbidden, rest), "allow", "what follows hides a denied file");
});
