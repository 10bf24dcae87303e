// PowerShell's common cmdlets, each as the program that does the same.

export type Piped = "nothing" | "text" | "files";

export type Cmdlet = {
  /** Its name, then its aliases. */
  names: string;
  /** The command that it becomes, before its operands. */
  becomes: string;
  /** The parameters that bare arguments fill, in order. */
  positional: readonly string[];
  /** Parameters with a value that names no file. */
  values?: string;
  /** Parameters without a value, each with the option that it becomes. */
  switches?: Readonly<Record<string, string>>;
  /** It needs no path if this is what is piped to it. Anything else would name its files. */
  pathless?: Piped;
};

const TREE = { Recurse: "-r", Force: "-f" };
const CONTENT = { values: "Value InputObject Encoding", switches: { NoNewline: "", Force: "" } };

export const CMDLETS: readonly Cmdlet[] = [
  {
    names: "Get-Content gc cat type",
    becomes: "cat",
    positional: ["Path"],
    values: "TotalCount Head First Tail Last Encoding",
    switches: { Raw: "", Force: "" },
  },
  {
    names: "Get-ChildItem gci ls dir",
    becomes: "ls",
    positional: ["Path", "Filter"],
    values: "Include Exclude Depth",
    switches: { Recurse: "-R", Force: "-a", Name: "", File: "", Directory: "" },
    pathless: "nothing",
  },
  { names: "Get-Item gi", becomes: "ls -d", positional: ["Path"], switches: { Force: "" } },
  { names: "Test-Path", becomes: "ls -d", positional: ["Path"], values: "PathType" },
  {
    names: "Select-String sls",
    becomes: "grep -e ''",
    positional: ["Pattern", "Path"],
    values: "Context Encoding",
    switches: { SimpleMatch: "", CaseSensitive: "", NotMatch: "", AllMatches: "", List: "", Quiet: "" },
    pathless: "text",
  },
  { names: "Remove-Item ri rm del erase rd rmdir", becomes: "rm", positional: ["Path"], switches: TREE },
  { names: "Copy-Item cpi cp copy", becomes: "cp", positional: ["Path", "Destination"], switches: TREE },
  { names: "Move-Item mi mv move", becomes: "mv", positional: ["Path", "Destination"], switches: { Force: "-f" } },
  // `mkdir` calls New-Item. The name itself belongs to the row after it.
  { names: "New-Item mkdir md", becomes: "mkdir", positional: ["Path"], switches: { Force: "-p" } },
  { names: "New-Item ni", becomes: "touch", positional: ["Path"], values: "ItemType Value", switches: { Force: "" } },
  { names: "Set-Content", becomes: "tee", positional: ["Path", "Value"], ...CONTENT },
  { names: "Add-Content ac", becomes: "tee -a", positional: ["Path", "Value"], ...CONTENT },
  {
    names: "Out-File",
    becomes: "tee",
    positional: ["Path"],
    ...CONTENT,
    switches: { ...CONTENT.switches, Append: "-a" },
  },
  { names: "Tee-Object tee", becomes: "tee", positional: ["Path"], switches: { Append: "-a" } },
  { names: "Set-Location sl cd chdir", becomes: "cd", positional: ["Path"] },
];

/** Whatever their arguments, these only print or filter. */
export const PRINTERS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    echo: "write-output write-host write echo",
    pwd: "get-location gl pwd",
    cat: "select-object select sort-object sort measure-object measure format-table ft format-list fl out-string out-null",
  }).flatMap(([program, names]) => names.split(" ").map((name) => [name, program])),
);

/** Keywords, other shells, Windows' own `find`, and the cmdlets and aliases that have no translation. */
export const UNTRANSLATED =
  /^(\.|%|\?|if|else(if)?|for(each)?|while|do|switch|function|filter|try|trap|param|return|throw|using|where|find|cmd|powershell|pwsh|wsl|iex|icm|ii|iwr|irm|ipmo|saps|start|sajb|sal|nal|sc|set|sv|si|sp|ren|rni|clc|pushd|popd|r|ihy|(add|clear|compress|convert\w*|copy|disable|enable|enter|expand|export|foreach|get|import|install|invoke|move|new|out|pop|push|register|remove|rename|restart|select|set|start|stop|test|where|write)-\w+)$/;
