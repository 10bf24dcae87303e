// Docker, Podman and Compose.

import { lookups, parseOptions } from "../options.ts";
import type { Args, Does, Row, Usage } from "../row.ts";
import { withHelp } from "./help.ts";
import { changesSystem, configures, each, publishes, runsCode, showsSecret, usesNetwork } from "./tooling.ts";

/** A source without a slash or a dot names a volume, not a path. */
function mount(does: Does, source: string | undefined, readOnly: boolean): void {
  if (!source || /^\w[\w.-]*$/.test(source)) return;
  // A container that gets the whole project is no more than code that runs there.
  does.read(source, does.absolute(source) === does.host.project.absolute ? undefined : {});
  if (!readOnly) does.write(source);
  if (/(docker|podman)\.sock$/.test(source)) does.risk("privileged");
}

function mounts(args: Args, does: Does): void {
  for (const volume of args.values("-v")) {
    const [, source, options = ""] = /^((?:[A-Za-z]:[\\/])?[^:]*):[^:]*:?(.*)/s.exec(volume) ?? [];
    mount(does, source, options.split(",").includes("ro"));
  }
  for (const spec of [...args.values("--mount"), ...args.values("--secret")]) {
    const source = /(?:^|,)(?:source|src)=([^,]*)/.exec(spec)?.[1];
    const isPath = source && !/^[/.]|type=volume/.test(source) && /type=bind|(^|,)id=/.test(spec);
    mount(does, isPath ? `./${source}` : source, /(^|,)((ro|readonly)(=true)?(,|$)|id=)/.test(spec));
  }
}

/** The command after the image is the container's, and so are its paths. */
const run: Usage = runsCode({
  flags: "-d|--detach -i|--interactive -t|--tty -T -P -q --rm --init --no-deps --build",
  values: {
    text: `-v|--volume --mount -e|--env -p|--publish -w|--workdir -u|--user --name --network|--net --entrypoint --platform
      -l|--label -m|--memory --cpus -h|--hostname --restart --add-host --tmpfs --gpus --shm-size --pull --ulimit --dns
      --cap-add --cap-drop --device --pid --ipc --userns --security-opt --volumes-from --health-cmd --expose --link`,
    read: "--env-file --label-file",
    write: "--cidfile",
  },
  riskyWith: { privileged: "--privileged --cap-add --device --pid" },
  stopAtOperand: true,
  grantOperands: 1,
  effects(args, does) {
    mounts(args, does);
    if (!args.unclear) return;
    // What was taken for the image may be the value of an option that is not listed, with more options after it.
    const { options } = parseOptions(args.operands, RUN_ANYWHERE);
    const later = { ...args, ...lookups(options) };
    mounts(later, does);
    for (const file of later.values("--env-file")) does.read(file);
    if (options.some(({ spec }) => spec?.risks.includes("privileged"))) does.risk("privileged");
  },
});
const RUN_ANYWHERE: Usage = { ...run, stopAtOperand: false };

const build = runsCode({
  risks: ["code", "network"],
  values: { text: "-t|--tag --build-arg --target --platform --secret --label --progress", read: "-f|--file" },
  riskyWith: { publishes: "--push" },
  operands: "guess",
  effects: mounts,
});

/** The daemon may be anywhere, so even a question counts as using the network. */
const asks = usesNetwork({ values: { text: "--format --filter" }, operands: "text" });
const controls = changesSystem({ operands: "text" });
const removes: Usage = { risks: ["system", "removes"], operands: "text" };

const inspect = usesNetwork({
  values: { text: "-f|--format" },
  effects(args, does) {
    // The whole record includes the container's environment.
    const format = args.values("-f").at(-1) ?? "json";
    if (/Env|^json$|\.(Config)?\s*\}\}/.test(format)) does.risk("secret");
  },
});

const copy = changesSystem({
  effects({ operands: [source = "", target = ""] }, does) {
    const isLocal = (word: string) => word !== "-" && !/^\w[\w.-]+:/.test(word);
    if (isLocal(source)) does.read(source, {});
    if (isLocal(target)) {
      does.write(target);
      does.risk("unpacks");
    }
  },
});

const SHARED: Record<string, Usage> = {
  run,
  exec: run,
  build,
  cp: copy,
  push: publishes({ operands: "text" }),
  "ls|list": asks,
  ...each("ps images logs top stats port events history version info search pull diff df wait", asks),
  ...each("start stop restart kill pause unpause tag rename", controls),
};

const COMPOSE = runsCode({
  values: {
    read: "-f|--file --env-file",
    text: "-p|--project-name --profile --progress --ansi",
    list: "--project-directory",
  },
  subcommands: {
    ...SHARED,
    up: { risks: ["code", "network"], operands: "text" },
    down: { risks: ["code"], riskyWith: { removes: "-v|--volumes --rmi" }, operands: "text" },
    rm: removes,
    // It prints the file with the values of `.env` filled in.
    "config|convert": {
      risks: ["code"],
      effects: (args, does) => !args.has("-q", "--quiet", "--services", "--no-interpolate") && does.risk("secret"),
    },
  },
});

const OBJECT: Record<string, Usage> = { ...SHARED, inspect, create: run, "rm|remove": removes, prune: removes };

export const CONTAINERS: Row[] = [
  {
    names: "docker podman nerdctl",
    ...withHelp({
      flags: "-D|--debug --tls --tlsverify",
      values: { text: "-H|--host -c|--context -l|--log-level", read: "--config --tlscacert --tlscert --tlskey" },
      // Even its help asks the daemon what it supports.
      riskyWith: { code: "--config", network: "-H -c" },
      harmlessAlone: "-v|--version --help",
      subcommands: {
        ...OBJECT,
        container: { subcommands: OBJECT, optional: true },
        ...each("image volume network system buildx builder", { subcommands: OBJECT }),
        compose: COMPOSE,
        rmi: removes,
        ...each("login logout context", configures()),
        secret: showsSecret(),
        ...each("stack service swarm manifest", { ...publishes(), grantOperands: 1 }),
        ...each("save export", usesNetwork({ values: { write: "-o|--output" }, operands: "text" })),
        load: changesSystem({ values: { read: "-i|--input" } }),
      },
    }),
    examples: {
      "docker compose up --help": [],
      "docker -H tcp://example.com run --help": ["risk network"],
      "docker run alpine --help": ["risk code"],
      "docker system prune --help=false": ["risk system", "risk removes"],
      "docker ps -a": ["risk network", "grant docker ps *"],
      "docker run --rm -v ~/.ssh:/keys:ro -v data:/data alpine cat /etc/hosts": [
        "risk code",
        "read /home/me/.ssh/{key}",
        "grant docker run alpine *",
      ],
      "docker run --privileged --mount type=bind,src=docs,dst=/d alpine": [
        "risk code",
        "risk privileged",
        "read docs/{guide.md,shortcut}",
        "write docs",
      ],
      "docker run --memory-swap 1g -v ~/.ssh:/k:ro --privileged alpine": [
        "risk code",
        "risk privileged",
        "read /home/me/.ssh/{key}",
      ],
      "docker inspect web": ["risk network", "risk secret"],
      "docker inspect -f '{{.State.Status}}' web": ["risk network"],
      "docker system prune": ["risk system", "risk removes"],
      "docker compose -f ci.yml down -v": ["risk code", "risk removes", "read ci.yml"],
      "docker push a/b": ["risk network", "risk publishes"],
    },
  },
  {
    names: "docker-compose podman-compose",
    ...withHelp(COMPOSE),
    examples: {
      "docker-compose up -d": ["risk code", "risk network", "grant docker-compose up *"],
      "docker-compose config": ["risk code", "risk secret"],
    },
  },
];
