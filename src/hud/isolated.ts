/** The display is never worth a session: a part of it that throws is left out, and the rest goes on. */
export function isolated<Result>(part: () => Result): Result | undefined {
  try {
    return part();
  } catch {
    return undefined;
  }
}
