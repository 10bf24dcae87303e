/** Keeps what `make` gives for as long as its key lives. */
export function remembered<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = make(key);
      known.set(key, value);
    }
    return value;
  };
}

/** Keeps what `make` gives for each text, and starts afresh when it holds too many. */
export function rememberedByText<Value>(make: (text: string) => Value, most = 100_000): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      if (known.size >= most) known.clear();
      value = make(text);
      known.set(text, value);
    }
    return value;
  };
}

/** Gives the last result again for as long as the arguments are the same. */
export function rememberingLast<Args extends unknown[], Value>(make: (...args: Args) => Value): typeof make {
  let last: { args: Args; value: Value } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, value: make(...args) };
    return last.value;
  };
}
