package org.example.core;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Service;

@Service
public class OrderService {
    @Autowired
    private OrderRepository orders;

    public Order latest(String customer) {
        return orders.findByCustomer(customer);
    }
}
