#pragma once

class Counter {
public:
    void add(int amount);
    void tick();

private:
    int total;
};
