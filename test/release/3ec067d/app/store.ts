export class Store {
  open() {}
}
