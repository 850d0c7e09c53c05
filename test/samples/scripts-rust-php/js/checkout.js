import { Cart, discount as half, price } from "./cart.js";

class GiftCart extends Cart {
  wrap(item) {
    return half(price(item));
  }
}

export function checkout(item) {
  return new GiftCart().put(item);
}

checkout({ cents: 1 });
