// Python's package managers, runners and everyday tools.

import type { Args, Does, Row, Usage } from "../row.ts";
import { withHelp } from "./help.ts";
import { installsEither, installsTools, PIP_INSTALL, SYSTEM_WIDE } from "./installers.ts";
import { runsInline, runsModule, runsScript } from "./interpreters.ts";
import {
  changesSystem,
  checker,
  configures,
  each,
  group,
  installs,
  installsGlobally,
  publishes,
  releases,
  runner,
  runsCode,
  runsTasks,
  settings,
  showsSecret,
  startThrough,
  withPatterns,
} from "./tooling.ts";

const PIP: Record<string, Usage> = {
  ...each("install download wheel", PIP_INSTALL),
  ...each("sync compile", { ...PIP_INSTALL, effects: undefined }),
  uninstall: runsCode({ riskyWith: SYSTEM_WIDE }),
  ...each("list show freeze check", runsCode()),
  config: settings,
  cache: group(),
};

const UV_FLAGS = `-q|--quiet -v|--verbose -n|--no-cache --offline --no-progress --native-tls --no-config --preview
  --managed-python --no-managed-python --no-python-downloads --isolated`;
const UV_VALUES = {
  folder: "--directory",
  list: "--project",
  read: "--config-file",
  write: "--cache-dir",
  text: "--color",
};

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
  ...each("install update", installsEither()),
  ...each("add sync lock", installs()),
  publish: releases,
  self: group(installsGlobally()),
  env: group(),
};

const FILTERS = "--exclude --extend-exclude --include";
const onlyChecks = ({ has }: Args) => has("--check", "--diff");

export const PYTHON: Row[] = [
  {
    names: "pip pip3",
    ...runsCode({
      flags: "-q|--quiet -v|--verbose --isolated --no-cache-dir --disable-pip-version-check --no-input",
      values: {
        text: "--python --proxy --timeout --retries",
        read: "--cert --client-cert",
        write: "--log --cache-dir",
      },
      subcommands: PIP,
    }),
    examples: {
      "pip install -r notes.txt": [
        "risk code",
        "risk network",
        "read notes.txt",
        "grant pip install '(declared packages)' *",
      ],
      "pip uninstall --break-system-packages x": ["risk code", "risk system"],
      "pip --client-cert .env list": ["risk code", "read .env"],
      "pip install --user x": ["risk code", "risk network", "risk system"],
    },
  },
  {
    names: "uv",
    ...withHelp({
      ...runsCode(),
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
            install: installsTools,
            upgrade: installsGlobally(),
            uninstall: changesSystem(),
          },
        },
        python: {
          risks: ["code"],
          subcommands: {
            install: installsGlobally(),
            uninstall: changesSystem(),
            pin: runsCode({ riskyWith: { system: "--global" } }),
          },
        },
        venv: runsCode({ riskyWith: { removes: "-c|--clear" } }),
      },
    }),
    examples: {
      "uv --version": [],
      "uv pip install --help": [],
      "uv run --with x pytest -k /a": ["risk code", "risk network", "sees pytest -k /a", "grant uv run pytest *"],
      "uv run python -c 1": ["risk code", "risk inline", "sees python -c 1", "grant uv run python -c *"],
      "uv run a.py": ["risk code", "read a.py", "grant uv run a.py *"],
      "uv pip install x": ["risk code", "risk network", "grant uv pip install *"],
      "uv python pin --global 3.12": ["risk code", "risk system"],
      "uv sync --cache-dir out": ["risk code", "risk network", "write out"],
      "uv venv --clear": ["risk code", "risk removes", "grant uv venv --clear"],
      "uv tool install x": ["risk code", "risk network", "risk system"],
    },
  },
  {
    names: "uvx",
    ...uvRunner,
    harmlessAlone: "-V|--version -h|--help",
    examples: {
      "uvx --version": [],
      "uvx ruff==0.6 check": ["risk code", "sees ruff check", "grant uvx ruff *"],
    },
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
        install: installsTools,
        ...each("inject upgrade upgrade-all reinstall", installsGlobally()),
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
        ...each("install create", {
          ...installsTools,
          flags: "-y -q",
          values: { text: "-n|--name -c|--channel", read: "-f|--file" },
        }),
        ...each("update upgrade", installsGlobally()),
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
    ...checker(
      `-q|--quiet -v|--verbose -x|--exitfirst -s -l|--showlocals --lf|--last-failed --ff --co|--collect-only --no-header
        --disable-warnings --no-cov --cov?`,
      "-k -m -p -W -r -n -o|--override-ini --deselect --ignore --ignore-glob --tb --maxfail --durations --timeout",
    ),
    examples: {
      "pytest tests -k /api": ["risk code", "grant pytest *"],
      "pytest -xvs src --ignore docs": ["risk code", "read src?"],
      "pytest --basetemp src": ["risk code", "read src?", "write src?"],
    },
  },
  {
    names: "mypy pyright basedpyright flake8 pylint bandit yamllint",
    ...checker(
      "-q -r -v --strict --ignore-missing-imports --statistics",
      `${FILTERS} --select --disable --max-line-length`,
    ),
    examples: { "mypy --exclude /build/ src": ["risk code", "read src?", "grant mypy *"] },
  },
  {
    names: "black isort",
    ...checker("--check|--check-only --diff -q|--quiet", `${FILTERS} -l|--line-length`, onlyChecks),
    examples: {
      "black --check src": ["risk code", "read src?"],
      "black src": ["risk code", "read src?", "write src?"],
    },
  },
  {
    names: "tox nox",
    ...withPatterns("-k -e -s|--session|--sessions"),
    effects(args, does) {
      const tasks = [...args.values("-e"), ...args.values("-s"), ...args.operands].join().split(",");
      runsTasks(does, tasks);
    },
    operands: "guess",
    examples: {
      "tox -e py312": ["risk code", "grant tox *"],
      "tox -e lint,publish": ["risk code", "risk publishes"],
      "nox -s tests release": ["risk code", "risk publishes"],
    },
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
    names: "ruff ty",
    // Checking and formatting are one decision, and they do little else.
    ...checker(
      "--check --diff --no-fix -q|--quiet --statistics",
      `${FILTERS} --select --ignore --output-format`,
      (args) => args.operands[0] === "check" || onlyChecks(args),
    ),
    // They are native programs, which print this before they look at the project.
    harmlessAlone: "-V|--version -h|--help",
    examples: {
      "ruff --version": [],
      "ruff check --fix": ["risk code", "grant ruff *"],
      "ruff check src": ["risk code", "read src?"],
      "ruff format src": ["risk code", "read src?", "write src?", "grant ruff *"],
    },
  },
  {
    names: "pyrefly pre-commit prek",
    ...group({ ...withPatterns(FILTERS), operands: ["text", "guess"] }),
    examples: { "pre-commit run --all-files": ["risk code", "grant pre-commit run *"] },
  },
  {
    names: "coverage",
    ...withPatterns("--include --omit"),
    subcommands: {
      run: runsCode({
        flags: "-m|--module -a|--append --branch -p|--parallel-mode -L|--pylib --timid",
        values: {
          text: "--include --omit --context --concurrency --debug",
          guess: "--source",
          read: "--rcfile",
          write: "--data-file",
        },
        stopAtOperand: true,
        effects(args, does) {
          if (args.operands.length > 0) (args.has("-m") ? runsModule : runsScript)(does, args.operands);
          if (args.unclear) does.grant("exact");
        },
      }),
      ...each("report html xml json lcov", withPatterns("--include --omit")),
    },
    examples: {
      "coverage run --branch -m pytest -q": ["risk code", "sees pytest -q", "grant coverage run -m pytest *"],
      "coverage run a.py": ["risk code", "read a.py", "grant coverage run a.py *"],
      "coverage report --omit /a": ["risk code", "grant coverage report *"],
    },
  },
];
