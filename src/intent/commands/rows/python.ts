// Python's package managers, runners and everyday tools.

import type { Args, Does, Row, Usage } from "../row.ts";
import { runsInline, runsModule, runsScript } from "./interpreters.ts";
import {
  changesSystem,
  configures,
  each,
  group,
  installs,
  installsGlobally,
  publishes,
  releases,
  runner,
  runsCode,
  settings,
  showsSecret,
  startThrough,
  withPatterns,
} from "./tooling.ts";

const install = installs({
  flags: "-U -q -v",
  values: {
    read: "-r|--requirement|--requirements -c|--constraint",
    write: "-t|--target -d|--dest",
    text: "-i|--index-url --extra-index-url -p|--python",
  },
  riskyWith: { system: "--user --system --break-system-packages" },
});

const PIP: Record<string, Usage> = {
  ...each("install download wheel sync compile", install),
  ...each("uninstall list show freeze check", runsCode()),
  config: settings,
  cache: group(),
};

const UV_FLAGS = `-q|--quiet -v|--verbose -n|--no-cache --offline --no-progress --native-tls --no-config --preview
  --managed-python --no-managed-python --no-python-downloads --isolated`;
const UV_VALUES = { folder: "--directory", list: "--project", read: "--config-file", text: "--color --cache-dir" };

function uvRun(args: Args, does: Does): void {
  const [first = ""] = args.operands;
  if (args.has("-m")) runsModule(does, args.operands);
  else if (first === "-") runsInline(does, "-");
  else if (args.has("-s") || /\.pyw?$/.test(first)) runsScript(does, args.operands);
  else startThrough(args, does, args.operands);
}

const uvRunner = runner({
  flags: `${UV_FLAGS} -m|--module -s|--script --all-extras --all-groups --all-packages --dev --no-dev --only-dev --exact
    --no-default-groups --no-editable --no-env-file --active --no-sync --locked --frozen --no-project --no-index
    -U|--upgrade --reinstall --refresh --no-sources --no-build --no-binary --no-build-isolation --compile-bytecode
    --system-certs`,
  values: {
    ...UV_VALUES,
    text: `${UV_VALUES.text} -p|--python -w|--with --from --extra --no-extra --group --no-group --only-group --package
      --index --default-index -i|--index-url --extra-index-url -P|--upgrade-package --reinstall-package --resolution
      --refresh-package --prerelease --exclude-newer --link-mode --index-strategy --python-platform -C|--config-setting
      --keyring-provider --fork-strategy --no-build-package --no-binary-package --allow-insecure-host`,
    read: "--config-file --env-file --with-requirements",
    guess: "--with-editable -f|--find-links",
  },
  riskyWith: { network: "-w --from" },
  effects: uvRun,
});

const PROJECT_MANAGER: Record<string, Usage> = {
  run: runner(),
  ...each("install add sync lock update", installs()),
  publish: releases,
  self: group(installsGlobally()),
  env: group(),
};

export const PYTHON: Row[] = [
  {
    names: "pip pip3",
    ...runsCode({
      flags: "-q|--quiet -v|--verbose --isolated --no-cache-dir --disable-pip-version-check --no-input",
      values: { text: "--python --proxy --timeout --retries", write: "--log" },
      subcommands: PIP,
    }),
    examples: {
      "pip install -r notes.txt": ["risk code", "risk network", "read notes.txt", "grant pip install *"],
      "pip install --user x": ["risk code", "risk network", "risk system"],
    },
  },
  {
    names: "uv",
    ...runsCode({
      flags: UV_FLAGS,
      values: UV_VALUES,
      sharedOptions: true,
      harmlessAlone: "-V|--version -h|--help",
      subcommands: {
        ...PROJECT_MANAGER,
        run: uvRunner,
        pip: runsCode({ subcommands: PIP }),
        auth: runsCode({ subcommands: { token: showsSecret(), login: configures() } }),
        cache: group(),
        tool: {
          risks: ["code"],
          subcommands: {
            run: uvRunner,
            install: installsGlobally(),
            upgrade: installsGlobally(),
            uninstall: changesSystem(),
          },
        },
        python: { risks: ["code"], subcommands: { install: installsGlobally(), uninstall: changesSystem() } },
      },
    }),
    examples: {
      "uv --version": [],
      "uv run --with x pytest -k /a": ["risk code", "risk network", "sees pytest -k /a", "grant uv run pytest *"],
      "uv run python -c 1": ["risk code", "risk inline", "sees python -c 1", "grant uv run python -c *"],
      "uv run a.py": ["risk code", "read a.py", "grant uv run a.py *"],
      "uv pip install x": ["risk code", "risk network", "grant uv pip install *"],
      "uv tool install x": ["risk code", "risk network", "risk system"],
    },
  },
  {
    names: "uvx",
    ...uvRunner,
    examples: { "uvx ruff==0.6 check": ["risk code", "sees ruff check", "grant uvx ruff check *"] },
  },
  {
    names: "poetry pdm hatch pipenv rye pixi",
    ...runsCode({
      flags: "-q|--quiet -v|--verbose -n|--no-interaction --no-ansi",
      values: { folder: "-C|--directory", list: "-P|-p|--project", text: "-e|--env|--environment" },
      sharedOptions: true,
      subcommands: {
        ...PROJECT_MANAGER,
        config: {
          risks: ["code"],
          operands: "text",
          effects: ({ operands }, does) => does.risk(operands.length > 1 ? "configures" : "secret"),
        },
      },
    }),
    examples: {
      "poetry run pytest": ["risk code", "sees pytest", "grant poetry run pytest *"],
      "poetry publish": ["risk network", "risk publishes"],
    },
  },
  {
    names: "pipx",
    ...runsCode({
      subcommands: {
        run: runner({ flags: "--no-cache -q -v", values: { text: "--spec --python --pip-args --index-url" } }),
        ...each("install inject upgrade upgrade-all reinstall", installsGlobally()),
        ...each("uninstall ensurepath", changesSystem()),
      },
    }),
    examples: {
      "pipx run --spec a black": ["risk code", "sees black"],
      "pipx install x": ["risk code", "risk network", "risk system"],
    },
  },
  {
    names: "conda mamba micromamba",
    ...runsCode({
      subcommands: {
        run: runner({
          flags: "--no-capture-output --live-stream -v",
          values: { text: "-n|--name", list: "-p|--prefix", folder: "--cwd" },
        }),
        ...each("install create update upgrade", installsGlobally()),
        "remove|uninstall": changesSystem(),
        env: {
          risks: ["code"],
          subcommands: { ...each("create update", installsGlobally()), remove: changesSystem() },
        },
        ...each("config init", configures()),
      },
    }),
    examples: { "conda run -n ml pytest": ["risk code", "sees pytest", "grant conda run pytest *"] },
  },
  {
    names: "twine flit maturin",
    ...runsCode({ subcommands: each("upload publish", publishes()) }),
    examples: { "twine upload": ["risk network", "risk publishes"] },
  },
  {
    names: "pytest py.test",
    ...withPatterns("-k -m -p -W -o|--override-ini --deselect --ignore-glob"),
    examples: { "pytest tests -k /api": ["risk code", "grant pytest *"] },
  },
  {
    names: "mypy pyright basedpyright black isort flake8 pylint bandit yamllint tox nox",
    ...withPatterns("--exclude --extend-exclude --include -k"),
    examples: { "mypy --exclude /build/": ["risk code", "grant mypy *"] },
  },
  {
    names: "uvicorn gunicorn hypercorn sphinx-build",
    ...withPatterns("--root-path -b|--bind --host"),
    examples: { "uvicorn app:app --root-path /api": ["risk code", "grant uvicorn *"] },
  },
  {
    names: "flask celery",
    ...group(withPatterns("-A|--app")),
    examples: { "flask --app shop run": ["risk code", "grant flask run *"] },
  },
  {
    names: "ruff ty pyrefly coverage pre-commit prek",
    ...group(withPatterns("--exclude --extend-exclude --include --omit")),
    operands: ["text", "guess"],
    examples: { "ruff check --fix": ["risk code", "grant ruff check *"] },
  },
];
