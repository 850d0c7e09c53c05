<?xml version="1.0" encoding="UTF-8"?>
<mapper namespace="org.example.core.StockMapper">
  <select id="selectStock">SELECT amount FROM stock WHERE item = #{item}</select>
  <update id="updateStock">UPDATE stock SET amount = amount - 1 WHERE item = #{item}</update>
</mapper>
