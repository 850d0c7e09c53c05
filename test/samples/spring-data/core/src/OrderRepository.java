package org.example.core;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

public interface OrderRepository extends JpaRepository<Order, Long> {
    Order findByCustomer(String customer);

    void deleteByCustomer(String customer);

    @Query(value = "SELECT count(*) FROM refunds", nativeQuery = true)
    long refunds();
}
