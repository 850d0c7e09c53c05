#include "counter.h"

void Counter::add(int amount) {
    total += amount;
}

void Counter::tick() {
    add(1);
}
