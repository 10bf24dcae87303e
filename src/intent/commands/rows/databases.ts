// Database clients. A grant is for the database that is named.

import { isKnown } from "../../effects.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { deletesRemotely, publishes, runsCode, usesNetwork } from "./tooling.ts";

const DESTROYS = /\b(drop|truncate|delete|flushall|flushdb|dropDatabase|deleteMany)\b/i;
const CHANGES = /\b(insert|update|alter|create|grant|revoke|merge|replace|call|do|copy|into|set|load|vacuum)\b/i;
const ASKS = /^\s*(select|with|show|explain|describe|desc|table|\\[dl])/i;

/** Statements count as changes unless they can be read and plainly only ask. */
function statements(does: Does, texts: readonly string[]): void {
  const sql = texts.length > 0 ? texts.join(";") : does.stdin;
  if (!isKnown(sql) || !ASKS.test(sql) || CHANGES.test(sql) || DESTROYS.test(sql)) does.risk("publishes");
  if (DESTROYS.test(sql)) does.risk("overwrites");
  escapes(does, sql);
}

/** The clients have commands of their own that start a shell or open files. */
function escapes(does: Does, sql: string): void {
  if (/\\!|\\[gow]x?\s*\||(^|[;\n])[ \t]*(\.(sh|sy|load)|system\s)/.test(sql)) {
    does.unknown("command", "the database client is told to start a program");
  }
  if (
    /\\(copy|ir?|o|include)\s|(^|[;\n])[ \t]*(\.(rea|imp|o[nup]|sav|bac)|source\s)|\b(readfile|writefile|attach|infile|read_\w+)\b/i.test(
      sql,
    )
  ) {
    does.unknown("path", "the database client is told to open a file");
  }
}

function grantDatabase(args: Args, does: Does, operands: readonly string[], ...options: string[]): void {
  const words = [...options.flatMap((option) => args.values(option)), ...operands];
  // An address may hold a password, which a wider grant would carry on.
  does.grant(words.some((word) => word.includes("@")) ? "exact" : words);
}

const UNDOES = /^((migrate|migration|database|db) (reset|drop|revert|redo)|downgrade|drop)$/;

/** A tool for a schema's migrations. */
export const migrates: Usage = runsCode({
  values: { read: "--schema -c|--config", text: "-n|--name --database-url", prose: "-m|--message" },
  effects({ operands }, does) {
    const command = operands.slice(0, /^(migrate|migration|database|db)$/.test(operands[0] ?? "") ? 2 : 1);
    if (UNDOES.test(command.join(" "))) does.risk("discards");
    does.grant(command);
  },
  operands: ["text", "text", "guess"],
  riskyWith: { discards: "--force-reset --accept-data-loss" },
});

export const DATABASES: Row[] = [
  {
    names: "psql",
    ...usesNetwork({
      flags: "-A -t -q -X -x -w -1 -e -a -l|--list",
      values: {
        text: "-c|--command -d|--dbname -h|--host -p|--port -U|--username -v|--set -F -P",
        read: "-f|--file",
        write: "-o|--output -L|--log-file",
      },
      harmlessAlone: "-V|--version",
      effects(args, does) {
        if (args.has("-f")) does.risk("publishes");
        if (args.has("-c") || !args.has("-l")) statements(does, args.values("-c"));
        grantDatabase(args, does, args.operands, "-h", "-d");
      },
    }),
    examples: {
      "psql -h db -c 'select 1' app": ["risk network", "grant psql db app *"],
      "psql -c 'select 1; drop table t'": ["risk network", "risk publishes", "risk overwrites"],
      "psql -c '\\! ls'": ["risk network", "risk publishes", "unknown command"],
    },
  },
  {
    names: "mysql mariadb",
    ...usesNetwork({
      flags: "-p|--password? -N -B -s -t -v",
      values: {
        text: "-e|--execute -D|--database -h|--host -P|--port -u|--user",
        read: "--defaults-file --defaults-extra-file",
        write: "--tee",
        shell: "--pager?",
      },
      harmlessAlone: "-V|--version",
      effects(args, does) {
        statements(does, args.values("-e"));
        grantDatabase(args, does, args.operands, "-h", "-D");
      },
    }),
    examples: {
      "mysql -e 'show tables'": ["risk network"],
      "mysql -e 'update t set a = 1'": ["risk network", "risk publishes"],
    },
  },
  {
    names: "sqlite3 duckdb",
    ...runsCode({
      flags: "-readonly -header -column -json -csv -line -box -table -markdown -batch -bail -noheader -list",
      values: { text: "-cmd -c -separator -nullvalue", read: "-init" },
      harmlessAlone: "-version|--version",
      effects(args, does) {
        const [file = ":memory:", ...texts] = args.operands;
        if (file !== ":memory:")
          does.as(args.has("-readonly") ? "read" : "edit", file.replace(/^file:([^?]*).*/s, "$1"));
        const sql = [...args.values("-cmd"), ...args.values("-c"), ...(texts.length > 0 ? texts : [does.stdin])].join(
          ";",
        );
        if (DESTROYS.test(sql)) does.risk("discards");
        escapes(does, sql);
        does.grant([file]);
      },
    }),
    examples: {
      "sqlite3 -readonly app.db .tables": ["risk code", "read app.db", "grant sqlite3 app.db *"],
      "sqlite3 :memory: '.read .env'": ["risk code", "unknown path"],
    },
  },
  {
    names: "redis-cli valkey-cli",
    ...usesNetwork({
      values: { text: "-h -p -a -n -u --user --pass --pattern", read: "--eval", write: "--rdb" },
      stopAtOperand: true,
      harmlessAlone: "-v|--version",
      effects(args, does) {
        const [command = ""] = args.operands;
        const asks =
          /^(ping|info|keys|[hsz]?scan|type|p?ttl|exists|dbsize|[mh]?get(all)?|[lz]range|smembers|[lhx]len)$/i;
        if (!asks.test(command) && !args.has("--scan")) does.risk("publishes");
        if (/^(flush|del|unlink|shutdown)/i.test(command)) does.risk("overwrites");
        does.alias(command, [command.toLowerCase(), command.toUpperCase()]);
        grantDatabase(args, does, args.operands.slice(0, 1), "-h", "-u");
      },
    }),
    examples: {
      "redis-cli get a": ["risk network"],
      "redis-cli flushall": ["risk network", "risk publishes", "risk overwrites"],
    },
  },
  {
    names: "mongosh mongo",
    ...publishes({
      risks: ["code", "network", "publishes"],
      values: { text: "--eval --host --port -u -p", read: "-f|--file" },
      operands: ["text", "read"],
      effects(args, does) {
        if (DESTROYS.test(args.values("--eval").join())) does.risk("overwrites");
        grantDatabase(args, does, args.operands.slice(0, 1), "--host");
      },
    }),
    examples: {
      "mongosh app --eval 'db.dropDatabase()'": ["risk code", "risk network", "risk publishes", "risk overwrites"],
    },
  },
  {
    names: "dropdb pg_restore",
    ...deletesRemotely(),
    examples: { "dropdb app": ["risk network", "risk publishes", "risk overwrites"] },
  },
  {
    names: "prisma drizzle-kit alembic sqlx diesel",
    ...migrates,
    examples: {
      "prisma migrate dev --name a": ["risk code", "grant prisma migrate dev *"],
      "sqlx migrate run": ["risk code", "grant sqlx migrate run *"],
      "diesel migration redo": ["risk code", "risk discards"],
      "prisma migrate reset": ["risk code", "risk discards"],
    },
  },
];
