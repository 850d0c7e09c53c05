module Greeting
  def hello
    "hello"
  end
end

module Unused
end
