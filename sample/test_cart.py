from cart import Cart


def test_total_has_tax():
    cart = Cart()
    cart.add("tea", 10)
    assert cart.total() == 12
