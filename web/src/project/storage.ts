/** Local storage under our prefix. A browser may refuse it, as in an iframe, or have no room left. */

const PREFIX = "slangpad.";

function attempt<Result>(action: () => Result, otherwise: Result): Result {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

export function stored(key: string): string | null {
  return attempt(() => localStorage.getItem(PREFIX + key), null);
}

export function storedKeys(): string[] {
  const keys = attempt(() => Object.keys(localStorage), []);
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

/** Stores a value, or with `null` removes it. Says whether that worked. */
export function store(key: string, value: string | null): boolean {
  return attempt(() => {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  }, false);
}
