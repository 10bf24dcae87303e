// The configs that `tollgate init` writes. Each is the inside of the `permission` block.

const SECRETS = `// These hold for every tool and command that touches a file.
"path": {
  "*": "auto",
  "*.env": "deny",
  "*.env.*": "deny",
  "*.env.example": "allow",
  "~/.ssh/*": "deny",
  "~/.aws/*": "deny"
}`;

export const PRESETS = {
  default: `// Decide by what a call does. Reading and editing in the project pass.
// Running code, the network, secrets and files outside the project ask.
"*": "auto",

// Inside a surface the last matching rule wins, so put general rules first.
"bash": {
  // "npm test *": "allow",
  // "git push --force *": { "action": "deny", "reason": "Push to a new branch." }
}`,

  "read-only": `// Reading and searching in the project pass. Running code asks, because
// the gate cannot see what a program writes.
"*": "auto",

// No tool or command may write a file.
"path_write": {
  "*": { "action": "deny", "reason": "This session is read-only." }
},

// git changes its repository without naming a file.
"bash": {
  "git *": "ask",
${["status", "diff", "log", "show", "blame", "grep", "ls-files", "rev-parse"].map((verb) => `  "git ${verb} *": "auto"`).join(",\n")}
}`,

  strict: `// Everything asks, except reading and searching in the project with Pi's own tools.
"*": "ask",
"read": "auto",
"grep": "auto",
"find": "auto",
"ls": "auto",

// Inside a surface the last matching rule wins. Nothing lifts a deny.
"bash": {
  "sudo *": "deny",
  "git push --force *": "deny",
  "curl * | sh": "deny",
  "curl * | bash": "deny"
},

${SECRETS}`,

  ci: `// With nobody to ask, an ask is a refusal. So reading and editing in the project
// pass, and of all that runs code or uses the network, only what is listed here.
"*": "auto",

// Replace these with the project's own build and test commands.
"bash": {
  "npm test *": "allow",
  "npm run build *": "allow",
  "npm run lint *": "allow",
  "git push *": { "action": "deny", "reason": "The pipeline pushes, not the agent." },
  "sudo *": "deny"
},

${SECRETS}`,
};

export const PRESET_NAMES = Object.keys(PRESETS) as (keyof typeof PRESETS)[];
