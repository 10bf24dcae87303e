import * as z from "zod/mini";

// Types are built on demand, so that start-up pays only for the keys that a file uses.

export const ACTIONS = ["allow", "ask", "deny", "auto"] as const;

export const DIALOG_KEYS = {
  approve: "y",
  approveSession: "s",
  approveSessionBoth: "b",
  deny: "n",
  denyWithReason: "r",
  approveAlways: "a",
  editPattern: "e",
};
export type DialogKeys = typeof DIALOG_KEYS;

const described = <T extends z.ZodMiniType>(type: T, description: string): T => type.check(z.describe(description));
const name = () => z.string().check(z.minLength(1));
const names = () => z.array(name());
const count = () => z.int().check(z.minimum(1));
// A timer set for longer than this fires at once.
const milliseconds = () => count().check(z.maximum(2 ** 31 - 1));

const sandbox = () =>
  z.partial(
    z.strictObject({
      enabled: described(z.boolean(), "Run the bash tool's commands in an OS sandbox."),
      allowedHosts: described(names(), "Hosts that sandboxed commands may reach without asking."),
      writable: described(names(), "More folders that sandboxed commands may write to."),
      keepEnv: described(names(), "Secret-looking environment variables to keep."),
    }),
  );

const dialogKeys = () =>
  z.strictObject(Object.fromEntries(Object.keys(DIALOG_KEYS).map((key) => [key, z.optional(z.string())])));

const setting = <T extends z.ZodMiniType>(type: () => T, initial: z.infer<T> | undefined, description: string) => ({
  type,
  initial,
  description,
});

export const SETTINGS = {
  yoloMode: setting(() => z.boolean(), false, "Answer asks with yes. Denies and the gate's own protection still hold."),
  permissionReviewLog: setting(() => z.boolean(), true, "Write the review log."),
  debugLog: setting(() => z.boolean(), false, "Write the debug log."),
  reviewLogFieldMaxWidth: setting(count, 1000, "The most characters of one value in the review log."),
  doublePressToConfirm: setting(() => z.boolean(), true, "A hotkey in the dialog needs a second press."),
  permissionDialogKeys: setting(
    dialogKeys,
    DIALOG_KEYS,
    "The dialog's hotkeys: one character each, no capital, j or k.",
  ),
  promptMaxRows: setting(count, 24, "The most rows that a prompt takes."),
  promptFieldMaxWidth: setting(count, 400, "The most characters of one field in a prompt."),
  promptNotifications: setting(
    () => z.array(z.enum(["bell", "osc9", "osc777"])),
    [],
    "Terminal signals to send when a dialog opens.",
  ),
  promptTimeoutMs: setting(milliseconds, undefined, "Deny a prompt that stays unanswered for this long."),
  forwardingTimeoutMs: setting(milliseconds, 600_000, "How long a subagent waits for its parent's answer."),
  authorizerChain: setting(names, [], "Registered authorizers to consult, in order, before the user is asked."),
  piInfrastructureReadPaths: setting(names, [], "More folders or patterns that Pi's reading tools may open unasked."),
  sandbox: setting(
    sandbox,
    { enabled: false, allowedHosts: [], writable: [], keepEnv: [] },
    "Confine shell commands to what the rules allow.",
  ),
};

/** The settings as one file may give them. */
type GivenSettings = { [Key in keyof typeof SETTINGS]?: z.infer<ReturnType<(typeof SETTINGS)[Key]["type"]>> };

/** The settings in force, with the defaults filled in. */
export type Settings = Required<Omit<GivenSettings, "promptTimeoutMs" | "permissionDialogKeys" | "sandbox">> &
  Pick<GivenSettings, "promptTimeoutMs"> & {
    permissionDialogKeys: DialogKeys;
    sandbox: Required<NonNullable<GivenSettings["sandbox"]>>;
  };

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(SETTINGS).map(([key, { initial }]) => [key, initial]),
) as Settings;

/** Keys of pi-permission-system and its forks that do nothing here, each with what to do about it. */
export const IDLE_KEYS: Readonly<Record<string, string>> = {
  toolInputPreviewMaxLength: 'Use "promptFieldMaxWidth".',
  toolTextSummaryMaxLength: 'Use "promptFieldMaxWidth".',
  keybindings: 'Use "permissionDialogKeys".',
  desktopNotifications: 'Use "promptNotifications".',
  promptAnswerers: 'Use "authorizerChain".',
  toolDiffPrompt: "Remove it: the dialog always shows the diff.",
  toolDiffDefaultView: "Remove it: the dialog has one diff view.",
};

export const shellTool = () =>
  z.strictObject({
    commandArgument: described(name(), "The argument that holds the command."),
    workdirArgument: z.optional(described(name(), "The argument that holds the working folder.")),
  });

type Effects = "read" | "write" | ("read" | "write")[];
export type GivenEffect = {
  effects?: Effects;
  unlessOption?: string[];
  subcommands?: Record<string, GivenEffect | Effects>;
};

export function commandEffect(): z.ZodMiniType<GivenEffect> {
  const direction = z.enum(["read", "write"]);
  const effects = z.union([direction, z.array(direction)]);
  const entry: z.ZodMiniType<GivenEffect> = z.strictObject({
    effects: z.optional(described(effects, "What it does with its path arguments. An empty list: it opens no files.")),
    unlessOption: z.optional(described(names(), "Options that cancel this entry.")),
    subcommands: z.optional(z.record(z.string(), z.union([effects, z.lazy(() => entry)]))),
  });
  return entry;
}

function permission() {
  const action = z.enum(ACTIONS);
  const reason = z.optional(described(z.string(), "Shown to the user and to the model."));
  const decision = z.union([action, z.strictObject({ action, reason })]);
  const patterns = described(z.record(z.string(), decision), "Patterns and their actions. The last match wins.");
  const fallback = z.optional(described(decision, "The action where no other rule matches. Without it: ask."));
  return z.catchall(z.object({ "*": fallback }), z.union([decision, patterns]));
}

/** The whole file. Rules are read from the syntax tree instead, because an object would reorder them. */
export function configSchema() {
  const rules = permission();
  const settings = Object.entries(SETTINGS).map(([key, { type, initial, description }]) => [
    key,
    (type() as z.ZodMiniType).check(z.meta({ description, default: initial })),
  ]);
  const idle = Object.entries(IDLE_KEYS).map(([key, advice]) => [
    key,
    z.unknown().check(z.meta({ description: `Has no effect. ${advice}`, deprecated: true })),
  ]);
  return z.partial(
    z.strictObject({
      $schema: described(z.string(), "Where an editor finds this schema."),
      permission: described(rules, "The rules, by surface. Without this key, calls are judged by what they do (auto)."),
      subagentPermission: described(rules, "More rules for every subagent."),
      shellTools: described(z.record(z.string(), shellTool()), "Other tools to judge as bash, by name."),
      commandEffects: described(z.record(z.string(), commandEffect()), "What programs do with their path arguments."),
      ...Object.fromEntries([...settings, ...idle]),
    }),
  );
}
