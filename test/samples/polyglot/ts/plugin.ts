export function activate(name: string): string {
  return `active ${name}`;
}
