export interface Store {
  read(key: string): string;
}

export function normalise(key: string): string {
  return key.trim();
}

export class MemoryStore implements Store {
  read(key: string): string {
    return normalise(key);
  }
}
