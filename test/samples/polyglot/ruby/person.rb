require_relative "greeting"

module Greeting
  def goodbye
    "goodbye"
  end
end

class Person
  include Greeting

  def introduce
    hello()
  end
end
