import { Store } from "./store";

export function start() {
  new Store().open();
}
