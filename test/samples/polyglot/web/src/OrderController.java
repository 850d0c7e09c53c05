package org.example.web;

import org.example.core.OrderService;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class OrderController {
    @Autowired
    private OrderService service;

    @GetMapping("/orders/latest")
    public Object latestOrder(String customer) {
        return service.latest(customer);
    }
}
