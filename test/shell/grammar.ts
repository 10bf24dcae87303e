// Seeded random scripts. They cannot leave their folder: files are opened and folders entered only by the fixed names
// below, and no other text or variable holds a slash or a `>`.

function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (count) => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const more = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return ((more ^ (more >>> 14)) >>> 0) % count;
  };
  return { below, pick: (items) => items[below(items.length)] };
}

export const singleQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
export const doubleQuoted = (text) => `"${text.replace(/[\\"$`]/g, "\\$&")}"`;

const list = (text) => text.trim().split(/ {2,}|\n\s*/);

// «name» is replaced by one of the rule's alternatives, and ¶ by a line break. «'name» and «"name» quote the result.
const RULES = {
  name: list("a  b  c"),
  array: list("xs  ys  a"),
  plain: list("one  two  a.txt  x-y  7  k=v  Ab.c.d  -n  a,b  p:q"),
  literal: list(String.raw`«plain»  «plain»  «plain»  'a b'  "c d"  ''  ""  a\ b  \*  '*.txt'  ' x , y '  ':p::q:'
    $'t\tu'  $'\x41\101\u0042'  $'it\'s'  $"loc"  "q\"r\$s\\t\u"  '$a'  \$b  o\¶ne  a#b  '{x,y}'  "it's"  '[ab].txt'`),
  glob: list(String.raw`*.txt  ?.txt  [ab].txt  [!a].txt  s*  .h*  none*  [[:alpha:]].*  "c "*  [a-b]'.'t*  [[=a=]].txt
    ["!"a].txt  [b  \[a].txt`),
  braces: list(
    `{x,y}  {1..3}  {a..c}  {,z}  {a,b{1,2}}  {"a b",$«name»}  {01..5..2}  {x}  {a,b}.t*  {3..1}  {x\\,y,z}`,
  ),
  pattern: list(`*.  .*  ?  o  [a-o]  *  "*"  $«name»  "$«name»"  t*  ' '  ,`),
  subject: list(
    "«name»  «name»  «name»  «name»  1  2  @  *  «array»[@]  «array»[*]  «array»[1]  «array»[-1]  «array»[n]",
  ),
  operator: list(`:-«operand»  -«operand»  :+«operand»  +«operand»  #«pattern»  ##«pattern»  %«pattern»  %%«pattern»
    /«pattern»/«plain»  //«pattern»/«plain»  /#«pattern»/X  /%«pattern»/X  //«pattern»  :1  :0:2  :1:1  : -2  :n:2
    ^^  ,,  ^  ,`),
  operand: list(`«plain»  «plain»  'a b'  "c d"  x y  $«name»  "$@"  *.txt  \${«name»:=«plain»}  a\\ b`),
  parameter: list(`$«name»  $«name»  $«name»  \${«subject»}  \${«subject»}  \${«subject»«operator»}  $1  $@  $*
    \${«subject»«operator»}  \${«name»«operator»}  \${«name»:=«plain»}  \${#«name»}  \${!ref}  $n`),
  sum: list("n+1  n++  n=2  n*2  $n+1  m=n+1  n>1?n:0  (n+2)%3"),
  printer: list(`echo «word»  echo «word»  printf '%s\\n' «word» «word»  echo «plain»; echo «word»  «run»
    echo -n «plain» && echo «plain»  «run» || echo «plain»  «assign»; echo «word»  echo «plain» || echo «plain»
    false || echo «plain»  «test» && echo 1 || echo 2`),
  expansion: list("«parameter»  «parameter»  «parameter»  «parameter»  «parameter»  $(«printer»)  `echo «plain» $a`"),
  piece: list(`«literal»  «literal»  «expansion»  "«expansion»"  "«expansion»"  "x «expansion»«expansion»"`),
  word: list(`«piece»  «piece»  «piece»  «piece»«piece»  «glob»  «braces»  «braces»«piece»  «plain»`),
  argument: list(`«word»  «word»  «word»  «word»  «word»  «word»  «word»  «word»  «place»  $((«sum»))  <(«run»)`),
  place: list(`~  ~/a.txt  "~"  \\~  k=~/x  ~+  "$PWD"  "$dir"  sub/*  */*.txt  **/d.*  "$(pwd)"  */  "\${u:-~}"`),
  program: list(`p  p  p  q  no  no  'p'  \\q  "n"o  "$cmd"  $'\\x70'  {p,}`),
  run: list(`«program» «tag» «argument»  «program» «tag» «argument» «argument»  p «tag» "$a" $b "\${xs[@]}" "$@"`),
  folder: list(`sub  sub  sub/deep  deep  ~  ~/sub  link  link/..  missing  missing/../sub  "$dir"  ./sub/../sub  ""`),
  output: list(`.out1  .out2  sub/.out3  ~/.out4  "$out"  missing/.out5  .out"$n"`),
  input: list(`a.txt  b.txt  d.txt  sub/d.txt  ~/a.txt  missing  "c d.txt"  a.t*  link/e.txt`),
  redirect: list(`> «output»  >> «output»  2> «output»  &> «output»  >| «output»  3<> «output»  < «input»  < «input»
    2>&1  >&2  <<< «piece»  >& «output»`),
  value: list(`«piece»  «piece»  «literal»  «literal»  «piece»«piece»  «glob»`),
  assign: list(`«name»=«value»  «name»=«value»  «name»=«value»  «name»+=«value»  «array»=(«word» «word»)  «array»=()
    «array»+=(«word»)  «array»[1]=«value»  a=«value» b=$a  n=$((«sum»))  ref=«name»  cmd=q  out=.out6  dir=«folder»`),
  declare: list(`export «name»=«value»  export «name»  local «name»=«value»  local «name»  declare «name»=«value»
    declare -a «array»=(«word» «word»)  unset «name»  unset «array»  export -n «name»  declare -g «name»=«plain»
    declare -x «name»=«value»  declare -u «name»  readonly c  printf -v «name» %s «word»  unset 'xs[0]'
    read «name» <<< «piece»  read -r a b < «input»  mapfile -t «array» < «input»  ((«sum»))  let n++`),
  setting: list(`IFS=,  IFS=:  IFS=', '  IFS=  IFS=.  unset IFS  set -f  set +f  set -- «word» «word»  set --  shift
    shift 2  shopt -s nullglob  shopt -s dotglob  shopt -s globstar  shopt -u nullglob  set -a  set -e  set -P`),
  move: list(`cd «folder»  cd «folder»  cd «folder»  cd -P «folder»  cd  pushd «folder»  popd  { cd sub && cd ..; }
    { cd sub && cd -; }`),
  test: list(`p «tag»  no «tag»  true  false  [ -f «input» ]  [[ $a == o* ]]  [ -n "$«name»" ]  ((n>1))  «move»`),
  jump: list("break  continue  return  return 1  exit  break 2  continue 2  : $((1/0))"),
  wrapper: list(`env  env a=«plain»  command  timeout 5  nice  nice -n 1  nohup  time  env -C sub  stdbuf -oL
    setsid -w  !`),
  simple: list(`«run»  «run»  «run»  «run»  «run»  «assign»  «assign»  «assign»  «declare»  «declare»  «setting»  «move»
    «run» «redirect»  take «tag» < «input»  «wrapper» p «tag» «argument»  «call»  «call»  «name»=«value» «run»
    «test» && «jump»  «test» || «jump»  «move» «redirect»  «declare» «redirect»  out=.out7 > "$out"`),
  call: list(`f «word» «word»  f  g «word»  «name»=«value» f «word»  al «word»`),
  block: list("«command»  «command»; «command»  «command»¶«command»; «run»"),
  command: list("«simple»  «simple»  «compound»"),
  compound: list(`«command» && «command»  «command» || «command»  «test» && «simple» || «simple»  { «block»; }
    ( «block» )  { «block»; } «redirect»  «run» | { «block»; }  { «block»; } | take «tag»  { { «block»; } & wait; }
    if «test»; then «block»; fi  if «test»; then «block»; elif «test»; then «block»; else «block»; fi
    for «name» in «word» «word»; do «block»; done  for «name»; do «block»; done
    for ((«counter»=0; «same»<2; «same»++)); do «block»; done  while read -r «name»; do «block»; done < «input»
    until «test»; do «block»; break; done  for «name» in 1 2 3; do «block»; done
    case «piece» in o*|7) «block»;; *.txt) «block»;& x) «block»;;& *) «block»;; esac
    f() { «block»; }  function g { local «name»=«value»; «block»; }  f() ( «block» )  : "$( «block»)"
    eval «'block»  eval «"block»  eval p «tag» «plain» '«parameter»'  trap «'run» EXIT  trap «'run» ERR
    bash -c «'block» zero «word»  «name»=«value» bash -c «"block»  echo «'run» | bash  bash <<< «'block»
    { bash <<'END'¶«run»¶END¶}  { take «tag» <<END¶text $(«run») «parameter» \\$(q)¶END¶}
    { bash <<-END¶\tp «tag» «plain» \\$a¶\tEND¶}  alias al='p «tag» «plain»'¶al «word»  exec 4> «output»
    echo «plain» «plain» | xargs p «tag»  source /dev/stdin <<< «'run»  «name»=«value» eval «'run»`),
  start: list(`a=one b='x y'  a=a.txt xs=(one 'a b' two)  b=Ab.c.d; set -- one 'a b'  f() { «block»; }
    g() { «block»; }  shopt -s expand_aliases  export a=two`),
  script: ["n=1 ref=a cmd=p out=.out0 dir=sub a=7 b=two c= xs=() ys=(); «start»; «start»¶«block»¶«block»¶«run»"],
};

/** Past a depth, the rules that nest give way to these. */
const SHALLOW = { command: "simple", expansion: "parameter", operand: "plain" };

export function scriptFrom(seed) {
  const { pick } = randomFrom(seed);
  let count = 0;
  let counter = "";
  const special = { tag: () => `./t${count++}`, counter: () => (counter = `i${count++}`), same: () => counter };
  const expand = (rule, depth) =>
    special[rule]?.() ??
    pick(RULES[depth > 6 ? (SHALLOW[rule] ?? rule) : rule]).replace(/«(['"]?)(\w+)»|¶/g, (_, quotes, inner) => {
      if (!inner) return "\n";
      const text = expand(inner, depth + 1);
      return quotes === "'" ? singleQuoted(text) : quotes ? doubleQuoted(text) : text;
    });
  return expand("script", 0);
}

const MARKS = [..."(){}[]'\"`$\\;&|<#!= \n", "((", "))", "$(", "${", ";;", "<<", " fi ", " do ", " in ", "\\\n"];

/** A short script with a slip or two. It has no slash, tilde or folder, so that it too stays where it is. */
export function mutantFrom(seed) {
  const { below, pick } = randomFrom(seed);
  let text = "";
  while (!text || /[/~]|\.\.|cd|pushd|popd|pwd|dir|PWD/.test(text)) {
    text = scriptFrom(below(2 ** 30))
      .replaceAll("./t", "t")
      .replace(/^.*?; /, "");
    text = text.split("\n").slice(1, -1).join("\n");
  }
  for (let slips = 1 + below(2); slips > 0; slips--) {
    const at = below(text.length);
    text = text.slice(0, at) + (below(3) > 0 ? pick(MARKS) : "") + text.slice(at + below(3));
  }
  return text;
}
