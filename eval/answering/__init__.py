"""Who answers a question, and the session in which it is asked."""
