export class Cart {
  constructor() {
    this.items = [];
  }

  put(item) {
    this.items.push(price(item));
    return this.total();
  }

  total() {
    return this.items.reduce((sum, each) => sum + each, 0);
  }
}

export function price(item) {
  return item.cents;
}

export const discount = (cents) => cents / 2;
