from prices import with_tax


class Cart:
    def __init__(self):
        self.items = []

    def add(self, name, price):
        self.items.append((name, price))

    def total(self):
        return with_tax(sum(price for _, price in self.items))
