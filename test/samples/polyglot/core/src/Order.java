package org.example.core;

import jakarta.persistence.Entity;
import jakarta.persistence.Table;

@Entity
@Table(name = "orders")
public class Order {
    private String customer;

    public String getCustomer() {
        return customer;
    }
}
