from cart import Cart


def receipt(cart):
    lines = [f"{name}: {price}" for name, price in cart.items]
    return "\n".join([*lines, f"total: {cart.total()}"])


def main():
    cart = Cart()
    cart.add("tea", 3.5)
    print(receipt(cart))


if __name__ == "__main__":
    main()
