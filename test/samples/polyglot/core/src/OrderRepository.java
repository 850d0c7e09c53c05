package org.example.core;

import org.apache.ibatis.annotations.Select;

public interface OrderRepository {
    @Select("SELECT * FROM orders WHERE customer = #{customer}")
    Order findByCustomer(String customer);
}
