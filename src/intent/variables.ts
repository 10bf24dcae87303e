// What the gate knows about environment variables by name.

const SECRET =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|PRIVATE|COOKIE|WEBHOOK|CONNECTION_?STRING|(^|_)(KEYS?|PASS|PAT|AUTH|DSN|JWT)(_|$)|_PWD$|(DATABASE|DB|REDIS|MONGO(DB)?|POSTGRES(QL)?|MYSQL|AMQP|BROKER)_UR[LI]/i;

export const isSecretName = (name: string): boolean => SECRET.test(name) && name !== "SSH_AUTH_SOCK";

/** A setting that holds a credential itself, rather than the name of a variable that does. */
export const CREDENTIAL =
  /(token|secret|pass(word)?|api_?key|[_-]key|_auth|authorization|extraheader|oauth)\w{0,30}"?[ \t]{0,9}[=:][ \t]{0,9}["']?[^\s"'${[]|"(access|refresh|key)"[ \t]{0,9}:[ \t]{0,9}"\S{20}|:\/\/([^/\s@:]{0,99}:[^/\s@]{1,200}|[\w-]{20,200})@/i;

// The harmless ones are listed, because any program may give meaning to any other.
const HARMLESS =
  /^(LC_[A-Z]+|LANG|LANGUAGE|TZ|CI|TERM|COLORTERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR|CLICOLOR_FORCE|LS_COLORS|GREP_COLORS?|TIME_STYLE|TIMEFORMAT|BLOCK_?SIZE|IFS|PWD|OLDPWD|DEBIAN_FRONTEND|GIT_TERMINAL_PROMPT|GIT_OPTIONAL_LOCKS|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)|GH_PROMPT_DISABLED|GH_NO_UPDATE_NOTIFIER)$/;
const HELPER = /^((GIT_|GH_|MAN|AWS_|SYSTEMD_)?PAGER|(GIT_|GIT_SEQUENCE_)?EDITOR)$/;
const IDLE_HELPERS = ["", "cat", "true", ":"];

/** Whether setting a variable leaves every program doing what its name and arguments say. */
export const isHarmless = (name: string, value: string): boolean =>
  HARMLESS.test(name) || (HELPER.test(name) && IDLE_HELPERS.includes(value));

/** These choose the program or load code into it, whatever the program is. */
export const steersEveryProgram = (name: string): boolean =>
  /^(PATH|LD_\w+|DYLD_\w+|GCONV_PATH|BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|ZDOTDIR)$/.test(name);
