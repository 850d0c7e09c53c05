package org.example.core;

public interface StockMapper {
    int selectStock(String item);

    void updateStock(String item);
}
